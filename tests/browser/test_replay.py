"""The replay, in the pages that `plot` writes."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

SQUARE = ["square", "--init", "-1,-2,0"]
RED = "#d6201f"


@pytest.fixture
def plot(rosenblatt, visit, tmp_path):
    def open_plot(kind, *arguments, **options):
        path = tmp_path / f"{kind}.html"
        rosenblatt("plot", *arguments, "--kind", kind, "-o", path)
        return visit(path, **options)

    return open_plot


def drag(page, start, end):
    """Drags between two places, given as shares of the picture."""
    box = page.locator(".rb-figure > svg").bounding_box()
    start, end = (
        (box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end)
    )
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def zoomed_updates(page):
    """The labels under the history's zoomed column."""
    labels = page.locator('.rb-zoomed text[text-anchor="middle"]').all_text_contents()
    return [int(label.replace(",", "")) for label in labels]


def test_stepping_moves_the_line_the_sample_and_the_trace_together(plot):
    page = plot("boundary", *SQUARE)
    expect(page.locator(".rb-headline")).to_contain_text("separated the data after 4 updates.")
    for _ in range(3):
        page.get_by_label("Step forward").click()
    expect(page.locator(".rb-working p")).to_have_text(
        [
            "Update 2, pass 1: row 2 is a mistake",
            "a·y₂ = 0×1 + (−2)×0 + 0×1 = 0 ≤ 0",
            "a ← a + ρy₂ = (0, −2, 0) + 1×(1, 0, 1) = (1, −2, 1)",
        ]
    )
    cells = ["2", "2", "1", "(1, −2, 1)", "1", "2", "1", "0"]
    expect(page.locator("[aria-current] td")).to_have_text(cells)
    expect(page.locator("[aria-current] em")).to_have_text(["0"])

    # In the features' units: the ends of the line, and the centre of the ring.
    ends, ring = page.evaluate(
        """() => {
            const { frame, x, y } = JSON.parse(document.querySelector("figure").dataset.axes);
            const values = (at) => [
                x.low + (at.x - frame.left) / (frame.right - frame.left) * (x.high - x.low),
                y.low + (frame.bottom - at.y) / (frame.bottom - frame.top) * (y.high - y.low),
            ];
            const line = document.querySelector('.rb-result [stroke-width="2.6"]');
            const box = document.querySelector('.rb-result [stroke="#f08c00"]').getBBox();
            return [
                [0, line.getTotalLength()].map((length) => values(line.getPointAtLength(length))),
                values({ x: box.x + box.width / 2, y: box.y + box.height / 2 }),
            ];
        }"""
    )
    assert [1 - 2 * x + y for x, y in ends] == pytest.approx([0, 0], abs=0.002)
    assert ring == pytest.approx([0, 1], abs=0.002)

    page.get_by_label("Step back").click()
    expect(page.locator(".rb-headline")).to_contain_text("Update 1,")
    page.locator(".rb-trace tbody tr").nth(3).click()
    expect(page.locator(".rb-headline")).to_contain_text("Update 3,")


def test_play_pause_and_scrub(plot):
    page = plot("boundary", *SQUARE)
    finished = page.locator(".rb-result").inner_html()
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".rb-headline")).to_have_text("Start")
    page.clock.run_for(2500)
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(5000)
    expect(page.locator(".rb-headline")).to_contain_text("Update 2,")

    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".rb-headline")).to_contain_text("Update 3,")
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(5000)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert page.locator(".rb-result").inner_html() == finished


def test_the_path_grows_with_the_position(plot):
    page = plot("weight-space", *SQUARE)
    for position in (1, 3):
        page.get_by_role("slider").fill(str(position))
        trail = page.locator(f'.rb-result [stroke="{RED}"][stroke-width="1.2"]')
        assert trail.get_attribute("d").count("L") == position


def test_weight_space_turns_by_pointer_and_by_keyboard(plot):
    page = plot("weight-space", *SQUARE)
    picture = page.locator(".rb-figure > svg")
    views = [picture.inner_html()]
    drag(page, (0.5, 0.5), (0.7, 0.6))
    views.append(picture.inner_html())
    for key in ("ArrowLeft", "ArrowUp"):
        picture.press(key)
        views.append(picture.inner_html())
    assert len(set(views)) == 4
    assert not any("NaN" in view for view in views)
    expect(picture).to_contain_text("a₀ (bias)")
    picture.press("Home")
    assert picture.inner_html() == views[0]


def test_the_script_projects_as_the_static_figure_does(plot):
    page = plot("weight-space", *SQUARE)
    shapes = """paths => paths.map((path) => {
        const { x, y, width, height } = path.getBBox();
        return [path.getAttribute("fill"), [x, y, width, height]];
    })"""
    paths = page.locator(".rb-ground path, .rb-result path")
    static = paths.evaluate_all(shapes)
    page.locator(".rb-figure > svg").press("ArrowLeft")
    page.locator(".rb-figure > svg").press("ArrowRight")
    redrawn = paths.evaluate_all(shapes)
    assert redrawn != static
    assert redrawn == [[fill, pytest.approx(box, abs=0.5)] for fill, box in static]


def test_the_history_zooms_down_to_single_updates(plot):
    page = plot("history", "fruit")
    home = zoomed_updates(page)
    drag(page, (0.2, 0.4), (0.3, 0.4))
    wide = zoomed_updates(page)
    assert wide[-1] - wide[0] >= 5_000
    assert wide[-1] < home[0]
    for _ in range(10):
        page.get_by_role("button", name="Zoom in").click()
    close = zoomed_updates(page)
    assert 0 < close[-1] - close[0] <= 30
    dots = page.locator('.rb-zoomed [stroke-width="3.5"]').nth(1).get_attribute("d")
    heights = [float(y) for y in re.findall(r" ([\d.]+)h0", dots)]
    changes = [b - a for a, b in pairwise(heights)]
    turns = sum(a * b < 0 for a, b in pairwise(changes))
    assert turns >= 5, "the first weight cycles"
    page.locator(".rb-figure > svg").press("ArrowRight")
    assert page.locator('.rb-zoomed [stroke-width="3.5"]').nth(1).get_attribute("d") != dots
    page.get_by_role("button", name="Reset").click()
    assert zoomed_updates(page) == home


def test_the_figure_shows_without_scripts(plot):
    page = plot("boundary", *SQUARE, java_script_enabled=False)
    expect(page.locator(f'.rb-result [stroke="{RED}"]')).to_have_count(1)
    expect(page.locator("figcaption")).to_be_visible()
    expect(page.get_by_role("button")).to_have_count(0)


@pytest.mark.parametrize("kind", ["boundary", "weight-space", "history"])
def test_names_stay_text(plot, tmp_path, kind):
    data = tmp_path / "odd.csv"
    data.write_text("<b>,a&b,class\n0,0,</script>\n0,1,</script>\n1,0,<i>\n1,1,<i>\n2,3,<!--\n")
    page = plot(kind, data)
    page.get_by_role("slider").fill("1")
    if kind != "boundary":
        page.locator(".rb-figure > svg").press("ArrowLeft")
    for name in ("<b>", "a&b", "</script>"):
        expect(page.locator(".rb-figure > svg")).to_contain_text(name)
    expect(page.locator(".rb-headline")).to_contain_text("</script> against the rest")
    expect(page.locator("i, svg b")).to_have_count(0)


def test_a_chinese_page_fits_a_phone_and_carries_its_own_font(plot, tmp_path):
    page = plot("weight-space", "fruit", "--lang", "zh", viewport={"width": 360, "height": 700})
    page.get_by_role("slider").fill("1")
    expect(page.locator(".rb-headline")).to_have_text("第 1 次修正（第 1 轮）：样本 1 被错分")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    # The developer tools fetch the page's address again, which Chromium refuses for a file.
    html = (tmp_path / "weight-space.html").read_text("utf-8")
    page.goto("about:blank")
    page.set_content(html)
    page.evaluate("document.fonts.ready")
    devtools = page.context.new_cdp_session(page)
    root = devtools.send("DOM.getDocument")["root"]["nodeId"]
    devtools.send("CSS.enable")
    play = devtools.send("DOM.querySelector", {"nodeId": root, "selector": ".rb-play"})
    fonts = devtools.send("CSS.getPlatformFontsForNode", play)["fonts"]
    assert [font["isCustomFont"] for font in fonts] == [True]


def test_the_first_class_keeps_its_path_while_the_others_train(plot, tmp_path):
    data = tmp_path / "three.csv"
    data.write_text("u,v,class\n0,0,a\n4,1,b\n1,5,c\n")
    page = plot("weight-space", data)
    finished = page.locator(".rb-result").inner_html()
    page.get_by_label("Step back").click()
    expect(page.locator(".rb-headline")).to_contain_text("c against the rest")
    assert page.locator(".rb-result").inner_html() == finished


def test_three_features_turn_and_step(plot):
    page = plot("boundary", "(0,0,0) (1,0,0) (1,0,1) (1,1,0)", "(0,0,1) (0,1,1) (0,1,0) (1,1,1)")
    picture = page.locator(".rb-figure > svg")
    before = picture.inner_html()
    drag(page, (0.5, 0.5), (0.7, 0.6))
    assert picture.inner_html() != before
    assert "NaN" not in picture.inner_html()
    expect(picture).to_contain_text("x3")
    for _ in range(3):
        page.get_by_label("Step forward").click()
    expect(page.locator('.rb-result [stroke="#f08c00"]')).to_have_count(1)
    expect(page.locator(f'.rb-result [stroke="{RED}"]')).to_have_count(0)


def test_a_diverging_history_zooms_in_powers_of_ten(plot):
    page = plot("history", "square", "--method", "lms", "--step", "3", "--max-passes", "20")
    page.get_by_role("button", name="Zoom in").click()
    expect(page.locator(".rb-zoomed")).to_contain_text(re.compile("10[¹²³⁴⁵⁶]"))


def test_a_fit_made_at_once_has_its_working_and_nothing_to_play(plot):
    page = plot("boundary", "square", "--method", "mse")
    expect(page.locator(".rb-working")).to_contain_text("Y⁺ = (3/4, 1/4, −1/4, 1/4)")
    expect(page.locator(".rb-controls")).to_have_count(0)


def test_the_ring_and_the_dashed_line_have_a_legend_while_they_show(plot):
    page = plot("boundary", *SQUARE)
    expect(page.locator(".rb-keys")).to_be_hidden()
    page.get_by_role("slider").fill("2")
    keys = page.locator(".rb-keys span:visible")
    expect(keys).to_have_text(["After this update", "Before it", "Row corrected for"])
    for style in ('[stroke-dasharray="5 4"]', '[stroke="#f08c00"]'):
        expect(page.locator(f".rb-keys {style}, .rb-result {style}")).to_have_count(2)
    expect(page.locator(".rb-trace th").nth(1)).to_have_text("Mistaken rows")
