"""The lab report, on a desk, on a phone and on paper."""

import re

import pytest
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
A4_TEXT = {"width": 673, "height": 986}


@pytest.fixture(scope="module")
def reports(rosenblatt, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    for lang in ("en", "zh"):
        rosenblatt("report", "--lang", lang, "-o", folder / lang)
    return {lang: folder / lang / "index.html" for lang in ("en", "zh")}


def run(page, number):
    return page.locator(f'[id="run-{number}"]')


def overflow(page):
    return page.evaluate("document.body.scrollWidth - document.documentElement.clientWidth")


def test_the_summary_and_the_tables_lead_to_each_run(reports, visit):
    page = visit(reports["en"])
    expect(page.locator("nav li")).to_have_count(9)
    page.locator("nav").get_by_text("A step for each weight").click()
    row = page.locator("#experiment-8 .opening tbody tr").last
    expect(row).to_be_in_viewport()
    expect(row.locator("td")).to_have_text(
        ["8.2", "(100, 1, 1)", "1,103", "451", "3,608", "(−18700, 0, 135)"]
    )
    row.get_by_role("link").click()
    expect(run(page, "8.2").locator("h3")).to_be_in_viewport()


def test_stepping_one_run_moves_its_figures_and_no_other_run(reports, visit):
    page = visit(reports["en"])
    stepped, neighbour = run(page, "1.2"), run(page, "1.3")
    figures = stepped.locator(".rb-figure > svg")
    before, untouched = [svg.inner_html() for svg in figures.all()], neighbour.inner_html()
    expect(stepped.locator(".rb-trace")).to_be_hidden()

    for _ in range(3):
        stepped.get_by_label("Step forward").click()
    expect(stepped.locator(".rb-headline")).to_have_text("Update 2, pass 1: row 2 is a mistake")
    expect(stepped.locator("[aria-current]")).to_be_visible()
    expect(stepped.locator("[aria-current]")).to_contain_text("(1, −2, 1)")
    assert len(before) == 2
    assert all(svg.inner_html() != old for svg, old in zip(figures.all(), before, strict=True))
    assert neighbour.inner_html() == untouched


def test_a_long_run_plays_pauses_and_scrubs(reports, visit):
    fruit = run(visit(reports["en"]), "6.2")
    fruit.get_by_role("button", name="Play").click()
    expect(fruit.locator(".rb-headline")).to_contain_text("is a mistake")
    fruit.get_by_role("button", name="Pause").click()
    expect(fruit.get_by_role("button", name="Play")).to_be_visible()
    slider = fruit.get_by_label("Position in the run")
    slider.fill("1")
    expect(fruit.locator("[aria-current]")).to_contain_text("(1, 90, 150)")
    slider.press("End")
    expect(fruit.locator(".rb-working")).to_contain_text("(−15588, 40, 95)")


def test_weight_space_turns_by_dragging(reports, visit):
    page = visit(reports["en"])
    figure = run(page, "2.1").locator(".rb-weight-space > svg")
    figure.scroll_into_view_if_needed()
    before, box = figure.inner_html(), figure.bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 200)
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"] + 220, steps=4)
    page.mouse.up()
    page.wait_for_function(
        "([svg, before]) => svg.innerHTML !== before", arg=[figure.element_handle(), before]
    )


def test_every_replay_steps_without_an_error(reports, visit):
    page = visit(reports["zh"])
    headlines = page.evaluate(
        """() => [...document.querySelectorAll(".rb-replay")].map((replay) => {
            replay.querySelector('[aria-label="上一步"]').click();
            return replay.querySelector(".rb-headline").innerText;
        })"""
    )
    assert len(headlines) == 31
    assert all("修正" in headline for headline in headlines)


def test_a_run_says_once_how_it_ended(reports, visit):
    page = visit(reports["en"])
    assert run(page, "2.1").inner_text().count("separated the data after 6 updates") == 1
    assert page.locator("#experiment-7").inner_text().count("separated the data") == 1


def test_figures_and_proofs_show_without_scripts(reports, visit):
    page = visit(reports["en"], java_script_enabled=False)
    expect(run(page, "1.1").locator(".rb-figure > svg").last).to_be_visible()
    expect(page.locator(".rb-panel")).to_have_count(0)
    expect(page.locator(".verdict").last).to_contain_text("midpoint of rows 1 and 2")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_nothing_but_tables_is_wider_than_a_phone(reports, visit, lang):
    page = visit(reports[lang], **PHONE)
    run(page, "6.1").locator(".rb-play").tap()
    expect(run(page, "6.1").locator(".rb-trace")).to_be_visible()
    assert page.evaluate("innerWidth") == PHONE["viewport"]["width"]
    assert overflow(page) <= 0


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_paper_has_whole_tables_and_no_controls(reports, visit, lang):
    page = visit(reports[lang], viewport=A4_TEXT)
    page.emulate_media(media="print")
    expect(page.locator("button:visible, .files:visible")).to_have_count(0)
    expect(run(page, "9.2").locator(".rb-figure > svg").first).to_be_visible()
    assert overflow(page) <= 0


def test_a_command_breaks_only_between_its_words(reports, visit):
    page = visit(reports["en"], **PHONE)
    broken = page.locator(".command code").evaluate_all(
        """all => all.flatMap((code) => [...code.childNodes]).filter((word) => {
            const range = new Range();
            range.selectNodeContents(word);
            return word.textContent.trim() && range.getClientRects().length > 1;
        }).map((word) => word.textContent)"""
    )
    assert broken == []
    expect(run(page, "1.4").locator("code")).to_have_text(
        "rosenblatt train square --rule batch --init -1,-1,0"
    )


def test_a_phone_shows_the_shares_of_a_proof_whole(rosenblatt, visit, tmp_path):
    classes = ["(0.697,0.46) (0.403,0.237)", "(0.36,0.37) (0.719,0.103)"]
    rosenblatt("report", *classes, "--lang", "zh", cwd=tmp_path)
    table = visit(tmp_path / "report/index.html", **PHONE).locator(".verdict .table")
    expect(table).to_contain_text("122289/158555")
    assert table.evaluate("it => it.scrollWidth <= it.clientWidth")


def test_names_that_look_like_markup_stay_text(rosenblatt, visit, tmp_path):
    table = "<b>,a&b,50%\n0,0,=1+1\n0,1,=1+1\n1,0,</script><i>\n1,1,</script><i>\n"
    (tmp_path / "odd.csv").write_text(table)
    rosenblatt("report", "odd.csv", "--label", "3", cwd=tmp_path)
    page = visit(tmp_path / "report/index.html")
    expect(page.locator("#data th")).to_have_text(["Row", "<b>", "a&b", "Class"])
    expect(page.locator("#data tbody tr").last).to_contain_text("</script><i>")
    run(page, "1.1").get_by_label("Step forward").click()
    expect(page.locator("i")).to_have_count(0)


def smallest_text(page, selector):
    """The least size, in pixels as shown, of the visible text in some elements."""
    return page.locator(selector).evaluate_all(
        """all => Math.min(...all.filter((it) => it.checkVisibility()).map((it) => {
            const { a, b } = it.getScreenCTM?.() ?? { a: 1, b: 0 };
            return parseFloat(getComputedStyle(it).fontSize) * Math.hypot(a, b);
        }))"""
    )


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_labels_can_be_read_on_a_phone_and_stay_in_their_figure(reports, visit, lang):
    page = visit(reports[lang], **PHONE)
    assert smallest_text(page, "svg text") >= 10.5
    outside = page.locator(".rb-figure text").evaluate_all(
        """all => all.filter((it) => {
            const [own, whole] = [it, it.ownerSVGElement].map((it) => it.getBoundingClientRect());
            return own.left < whole.left - 2 || own.right > whole.right + 2;
        }).map((it) => it.textContent)"""
    )
    assert outside == []


def test_printing_puts_a_replay_back_at_its_result(rosenblatt, visit, tmp_path):
    rosenblatt("report", "square", cwd=tmp_path)
    page = visit(tmp_path / "report/index.html")
    figures = run(page, "1.1").locator(".rb-figure > svg")

    def pictures():
        return [svg.inner_html() for svg in figures.all()]

    finished = pictures()
    for _ in range(3):
        run(page, "1.1").get_by_label("Step forward").click()
    run(page, "1.1").get_by_role("button", name="Zoom in").click()
    assert all(now != then for now, then in zip(pictures(), finished, strict=True))
    page.pdf()
    assert pictures() == finished


@pytest.mark.parametrize("name", ["x{}", "the_{}th_measurement_that_was_taken_in_the_morning"])
def test_paper_has_every_column_of_a_wide_table(rosenblatt, visit, tmp_path, name):
    names = [name.format(column) for column in range(10)]
    rows = [
        [f"{(row * 7 + at * at) % 11 * 1234.5678 + 0.01:.4f}" for at in range(10)]
        + [f"a_long_name_for_class_number_{row % 2}"]
        for row in range(8)
    ]
    (tmp_path / "wide.csv").write_text("\n".join(map(",".join, [[*names, "kind"], *rows])))
    rosenblatt("report", "wide.csv", cwd=tmp_path)
    page = visit(tmp_path / "report/index.html", viewport=A4_TEXT)
    page.emulate_media(media="print")
    assert {*names, "Class"} <= {*page.locator("#data th:visible").all_text_contents()}
    assert overflow(page) <= 0
    assert smallest_text(page, "td, th") >= 8 * 4 / 3 - 0.01


def test_a_zoom_into_updates_that_were_not_kept_says_so(reports, visit):
    page = visit(reports["en"])
    figure = run(page, "7.1").locator(".rb-history").first
    for _ in range(12):
        figure.locator("> svg").press("ArrowRight")
    expect(figure.locator(".rb-zoomed").get_by_text("Not kept")).to_have_count(5)
    expect(figure.locator(".rb-zoomed [fill-opacity]")).to_have_count(0)
    expect(figure.get_by_role("status")).to_contain_text(re.compile(r"--range 44\d+\.\.44\d+"))
    figure.get_by_role("button", name="Reset").click()
    expect(figure).not_to_contain_text("Not kept")


def test_the_page_and_its_figures_follow_dark_mode_but_paper_is_light(reports, visit):
    page = visit(reports["en"], color_scheme="dark")
    body, figure = page.locator("body"), page.locator(".rb-figure > svg").first
    expect(body).to_have_css("background-color", "rgb(26, 26, 26)")
    expect(figure).to_have_css("filter", re.compile("invert"))
    page.emulate_media(media="print")
    expect(body).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(body).to_have_css("color", "rgb(33, 37, 41)")
    expect(figure).to_have_css("filter", "none")
