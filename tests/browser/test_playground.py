"""The playground's page, both from `rosenblatt play` and as the one file that works offline."""

import functools
import http.server
import json
import shlex
import threading
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

PICTURE = ".rb-boundary > svg"
SEPARABLE = "The data is linearly separable."
NOT_SEPARABLE = "The data is not linearly separable."
PLANE = "feature=u&feature=v"
# The perceptron is still far from a line when its turn ends.
THIN_GAP = f"{PLANE}&class=a&class=b&rows=90,150,0;60,140,0;75,144.99,1;50,80,1;80,125,1"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}

expect.set_options(timeout=20_000)


@pytest.fixture(params=["served", "static"])
def play(request, visit):
    def open_playground(fragment="", **options):
        if request.param == "served":
            page = visit(f"{request.getfixturevalue('url')}#{fragment}", **options)
        else:
            file = request.getfixturevalue("site") / "playground.html"
            page = visit(f"{file.as_uri()}#{fragment}", offline=True, **options)
        settle(page)
        return page

    return open_playground


def settle(page):
    expect(page.locator(":is(#stage, #data)[aria-busy=true]")).to_have_count(0)


def go(page, fragment):
    """Opens another address in the same page, which is quicker than a new page."""
    page.evaluate("(fragment) => { location.hash = fragment; }", fragment)
    settle(page)
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def type_samples(page, text):
    page.locator("#typing").evaluate("(details) => { details.open = true; }")
    page.locator("#text").fill(text)
    press(page, "Use these samples")


def open_file(page, name, content):
    page.locator("#file").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
    settle(page)


def marks(page):
    """How many samples of each class are drawn while there is no run."""
    settle(page)
    return [path.get_attribute("d").count("M") for path in page.locator(".samples path").all()]


def place(page, x, y):
    """Where on the screen a pair of values lies."""
    settle(page)
    page.locator(PICTURE).scroll_into_view_if_needed()
    return page.locator(PICTURE).evaluate(
        """(svg, [u, v]) => {
            const { frame, x, y } = JSON.parse(svg.parentElement.dataset.axes);
            const at = new DOMPoint(
                frame.left + (u - x.low) / (x.high - x.low) * (frame.right - frame.left),
                frame.bottom - (v - y.low) / (y.high - y.low) * (frame.bottom - frame.top),
            ).matrixTransform(svg.getScreenCTM());
            return [at.x, at.y];
        }""",
        [x, y],
    )


def click(page, x, y, **options):
    page.mouse.click(*place(page, x, y), **options)
    settle(page)


def rows(page):
    settle(page)
    return page.locator("#text").input_value().splitlines()[1:]


def download(page, button, folder):
    with page.expect_download(timeout=120_000) as saved:
        page.locator(button).click()
    path = folder / saved.value.suggested_filename
    saved.value.save_as(path)
    return path


def test_samples_are_added_and_deleted_and_back_undoes(play):
    page = play()
    click(page, 0.2, 0.5)
    page.get_by_label("adds class 2").check()
    click(page, 0.8, 0.5)
    assert rows(page)[4:] == ["0.2,0.5,1", "0.8,0.5,2"]
    click(page, 0, 0, button="right")
    page.get_by_label("deletes").check()
    click(page, 1, 1)
    assert rows(page) == ["0,1,1", "1,0,2", "0.2,0.5,1", "0.8,0.5,2"]
    page.go_back()
    expect(page.locator("#text")).to_have_value(
        "x1,x2,class\n0,1,1\n1,0,2\n1,1,2\n0.2,0.5,1\n0.8,0.5,2\n"
    )


def test_a_set_can_be_begun_from_nothing(play):
    page = play()
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#verdict b")).to_have_text("There are no samples yet.")
    click(page, 1, 2)
    page.get_by_label("adds class 2").check()
    click(page, -2, -1)
    assert rows(page) == ["1,2,1", "-2,-1,2"]
    expect(page.locator("#verdict b")).to_have_text(SEPARABLE)


@pytest.mark.parametrize("settings", ["", "max-updates=20"])
def test_dragging_into_the_other_class_flips_the_verdict_before_letting_go(play, settings):
    page = play(settings)
    expect(page.locator("#verdict b")).to_have_text(SEPARABLE)
    target = place(page, 1.3, 0.5)
    page.mouse.move(*place(page, 0, 0))
    page.mouse.down()
    page.mouse.move(*target, steps=8)
    expect(page.locator("#verdict b")).to_have_text(NOT_SEPARABLE)
    page.mouse.up()
    assert rows(page)[0] == "1.3,0.5,1"
    assert place(page, 1.3, 0.5) == pytest.approx(target, abs=0.5), "the picture holds still"
    for key in ("Convex hull (+)", "Convex hull (−)", "Witness rows", "Point in both hulls"):
        expect(page.locator(PICTURE)).to_contain_text(key)
    expect(page.locator("#proof")).not_to_be_empty()
    page.locator("#runs").scroll_into_view_if_needed()
    expect(page.locator("#verdict")).to_be_in_viewport()


def test_settings_drive_every_figure_and_the_arithmetic(play):
    page = play()
    pictures = page.locator(".rb-figure > svg")
    before = [picture.inner_html() for picture in pictures.all()]
    page.locator("#set-rule").select_option("batch")
    page.locator("#set-init").fill("-1,-2,0")
    page.locator("#set-step").fill("0.2")
    expect(page.locator("#runs")).to_contain_text("0.2 − 2·x1 + 0.4·x2")
    settle(page)
    assert all(old != new.inner_html() for old, new in zip(before, pictures.all(), strict=True))
    page.get_by_label("Step forward").click()
    page.get_by_label("Step forward").click()
    expect(page.locator(".rb-working")).to_contain_text(
        "(−1, −2, 0) + 0.2×(2, 0, 1) = (−0.6, −2, 0.2)"
    )
    expect(page.locator("[aria-current] td").nth(3)).to_have_text("(−0.6, −2, 0.2)")

    page.locator("#set-decay").select_option("exp")
    page.locator("#set-min-step").fill("0.1")
    expect(page.locator("#set-order")).to_be_hidden()
    flags = "--rule batch --init -1,-2,0 --step 0.2 --decay exp --min-step 0.1"
    expect(page.locator("#command")).to_have_text(f"rosenblatt train square {flags}")


def test_a_pinned_run_stays_beside_the_next(play):
    page = play("data=fruit")
    page.get_by_role("button", name="Pin this run").click()
    page.locator("#set-step").fill("100,1,1")
    counts = page.locator("#runs tr", has_text="Counts").locator("td")
    expect(counts).to_contain_text(["1,103 updates", "87,776 updates"])
    expect(page.locator(".rb-figure > svg")).to_contain_text(["Pinned run"] * 4)
    page.get_by_role("button", name="Unpin").click()
    expect(counts).to_have_count(1)


def test_the_address_holds_the_whole_experiment(play, visit):
    page = play("init=-1,-2,0")
    page.get_by_role("button", name="Pin this run").click()
    click(page, 0.3, 0.6)
    page.locator("#set-order").select_option("shuffle")
    page.locator("#language").click()
    settle(page)
    again = visit(page.url)
    settle(again)
    for part in ("#stage", "#result", "#command", "#verdict"):
        assert again.locator(part).text_content() == page.locator(part).text_content()
    expect(again.locator("#set-init")).to_have_value("-1,-2,0")


@pytest.fixture
def assert_command_agrees(rosenblatt, tmp_path):
    def check(page):
        download(page, "#save-data", tmp_path)
        words = shlex.split(page.locator("#command").text_content())
        printed = rosenblatt(*words[1:], cwd=tmp_path)
        counts, _ = page.locator("#runs tr:nth-last-child(-n+2) td").all_text_contents()
        assert counts in printed, words
        result = json.loads(rosenblatt(*words[1:], "--format", "json", cwd=tmp_path))
        weights = result["weights"][0] if len(result["classes"]) > 2 else result["weights"]
        shown = page.locator(".rb-working").text_content().replace("−", "-")
        shown = shown.split("= (")[1].split(")")[0].split(", ")
        assert [float(it) for it in shown] == pytest.approx(weights, rel=1e-5), words

    return check


def test_the_command_repeats_the_run_on_the_downloaded_data(play, assert_command_agrees):
    page = play()
    for table in [
        f"{PLANE}&class=a&class=b&rows=0,0,0;2,1,1;1,3,0",
        # The first row is negative, and a feature looks like a row number and a label.
        "feature=id&feature=y&class=no good&class=1&rows=1,0,1;2,1,1;3,0,0;4,1,0",
        "feature=长&feature=宽&class=甲&class=乙&class=丙&rows=0,0,2;4,1,1;1,5,0",
        f"{PLANE}&class=%2Bve&class=-ve&rows=0,0,1;2,1,0",
        f"{PLANE}&class=a&class=A&rows=0,0,1;2,1,0",
        f"{PLANE}&class=a&class=b&class=c&rows=0,0,2;2,1,0",
        f"{PLANE}&class=a&class=b&rows=1/3,0,0;1,-2/7,1",
        "feature=1&feature=2&class=0&class=1&rows=5,0,0;5,1,1",
        "data=overlap&order=shuffle&seed=3",
        "data=outlier&method=ho-kashyap",
        "data=blobs&method=lms&max-passes=30",
        "data=rings&degree=2",
    ]:
        assert_command_agrees(go(page, f"{table}&step=0.01"))


RELEASED = json.loads(Path(__file__).with_name("addresses-0.1.0.json").read_text(encoding="utf-8"))


def test_an_address_of_the_first_release_gives_the_run_that_it_gave(play):
    page = play()
    for saved in RELEASED:
        go(page, saved["address"])
        expect(page.locator("#command")).to_have_text(saved["command"])
        cells = page.locator("#runs tr:nth-last-child(-n+2) td")
        expect(cells).to_have_text(saved["counts and decisions"])


def test_the_verdict_and_the_weights_are_those_of_the_run(play):
    # The origin can only score 0, which passes if ties go its way.
    rows = f"{PLANE}&class=a&class=b&rows=1,0,0;0,0,1&no-bias=true"
    page = play(rows)
    expect(page.locator("#verdict b")).to_contain_text("No line")
    expect(go(page, f"{rows}&ties=negative").locator("#verdict b")).to_contain_text("A line")
    expect(go(page, "data=fruit&keep=average").locator("#runs")).to_contain_text("last weights")


def test_a_method_brings_its_own_controls_and_defaults(play):
    page = play("step=0.5&kernel=gauss&gamma=2")
    expect(page.locator("#set-gamma")).to_be_visible()
    page.locator("#set-method").select_option("fisher")
    expect(page.locator("#command")).to_have_text("rosenblatt train square --method fisher")
    for name in ("step", "kernel", "gamma", "order", "seed"):
        expect(page.locator(f"#set-{name}")).to_be_hidden()
    expect(page.locator(".rb-figure")).to_have_count(2)
    # A step of 1 is the perceptron's default, but LMS would choose another.
    page.locator("#set-method").select_option("lms")
    page.locator("#set-rule").select_option("batch")
    page.locator("#set-step").fill("1")
    settle(page)
    expect(page.locator("#command")).to_contain_text("--method lms --rule batch --step 1")
    expect(page.locator("#set-order")).to_be_hidden()
    expect(page.locator("#verdict")).to_contain_text("diverged")


def test_an_option_appears_once_it_has_an_effect(play):
    page = play("max-passes=50")
    expect(page.locator("#more-settings label:visible")).to_have_count(1)
    page.get_by_text("More options").click()
    for name in ("alpha", "n-iter-no-change"):
        expect(page.locator(f"#set-{name}")).to_be_hidden()
    page.locator("#set-penalty").select_option("l2")
    page.locator("#set-alpha").fill("0.01")
    page.locator("#set-tol").fill("0.1")
    page.locator("#set-n-iter-no-change").fill("2")
    for flag in ("--alpha 0.01", "--n-iter-no-change 2"):
        expect(page.locator("#command")).to_contain_text(flag)


def test_the_verdict_under_a_kernel_is_the_runs_own(play):
    page = play()

    def verdict(fragment):
        return go(page, f"data=xor&{fragment}").locator("#verdict b")

    expect(verdict("kernel=linear")).to_have_text(NOT_SEPARABLE)
    expect(verdict("kernel=gauss")).to_have_text("The data is separable under this kernel.")
    expect(verdict("kernel=poly")).to_have_text("The data is not separable under this kernel.")
    expect(verdict("kernel=gauss&max-updates=1")).to_contain_text("no verdict")


def test_figures_download(play, tmp_path):
    page = play()
    page.locator("#kind").select_option("weight-space")
    assert "Solution cone" in download(page, "#save-figure", tmp_path).read_text(encoding="utf-8")
    for kind, start in [("png", b"\x89PNG"), ("pdf", b"%PDF")]:
        page.locator("#format").select_option(kind)
        assert download(page, "#save-figure", tmp_path).read_bytes().startswith(start)


def test_the_report_is_the_commands(play, rosenblatt, tmp_path):
    page = play(f"{PLANE}&class=a&class=b&rows=2,1,1;0,0,0;1,3,0&step=0")
    with zipfile.ZipFile(download(page, "#save-report", tmp_path)) as archive:
        archive.extract("samples.csv", tmp_path)
        rosenblatt("report", "samples.csv", "--positive", "a", cwd=tmp_path)
        written = {
            path.relative_to(tmp_path / "report").as_posix(): path.read_bytes()
            for path in (tmp_path / "report").rglob("[!.]*.*")
        }
        assert set(archive.namelist()) == {*written, "samples.csv"}
        assert [name for name in written if archive.read(name) != written[name]] == []


def test_a_file_opens_as_the_command_reads_it(play):
    page = play()
    lines = ["密度;<b>;a&b;好瓜", "0,7;0,4;1;是", "0,6;?;2;是", "0,2;0,1;5;否", "0,3;0,2;3;否"]
    open_file(page, "瓜.csv", "\r\n".join(lines).encode("gbk"))
    expect(page.get_by_role("alert")).to_contain_text("“Missing values: drop”")
    page.locator("#reading-missing").select_option("drop")
    expect(page.locator("#runs")).to_contain_text("瓜.csv (3 samples)")
    expect(page.locator("#across option")).to_have_text(["密度", "<b>", "a&b"])
    expect(page.get_by_role("alert")).to_be_hidden()
    page.get_by_role("button", name="Keep these two").click()
    assert rows(page) == ["0.7,0.4,是", "0.2,0.1,否", "0.3,0.2,否"]
    expect(page.locator(PICTURE)).to_contain_text("<b>")


def test_samples_can_be_typed(play):
    page = play()
    type_samples(page, "3\t3\t+1\n4\t3\t+1\n1\t1\t-1\n")
    expect(page.locator("#verdict span")).to_contain_text("7 updates")
    type_samples(page, "(1/3,0) (0.2,1/2)\n(-6/7,2)")
    click(page, 0.5, 1.5)
    assert rows(page) == ["1/3,0,1", "0.2,0.5,1", "-6/7,2,2", "0.5,1.5,1"]
    # The nearest doubles of these three are not in line.
    type_samples(page, "(0,0) (1,3)\n(1/3,1)")
    expect(page.locator("#verdict b")).not_to_have_text(SEPARABLE)


def test_pasted_cells_are_read_or_get_advice_that_the_page_can_follow(play):
    page = play()
    type_samples(page, page.locator("#text").input_value() + "2\t0.5\t2\n")
    assert rows(page)[4:] == ["2,0.5,2"]
    type_samples(page, "1\t2\ta\n3\t\ta\n5\t6\tb\n7\t9\tb\n")
    expect(page.get_by_role("alert")).to_contain_text("“Missing values: drop”")
    page.locator("#reading-missing").select_option("drop")
    assert rows(page) == ["1,2,a", "5,6,b", "7,9,b"]


def test_the_text_box_keeps_the_order_of_the_classes(play):
    page = play(f"{PLANE}&class=1&class=2&rows=2,1,1;0,0,0")
    address, result = page.url, page.locator("#runs").text_content()
    type_samples(page, page.locator("#text").input_value())
    assert (page.url, page.locator("#runs").text_content()) == (address, result)
    type_samples(page, page.locator("#text").input_value() + "3,3,2\n")
    assert "class=1&class=2&rows=2,1,1;0,0,0;3,3,1" in page.url


def test_nothing_typed_or_added_is_lost(play):
    page = play()
    page.get_by_text("Type or paste samples").click()
    page.locator("#text").fill("half a tab")
    page.locator("#set-step").press_sequentially("0.25")
    page.reload()
    expect(page.locator("#command")).to_contain_text("--step 0.25")
    expect(page.locator("#text")).to_have_value("half a tab")
    page.go_back()
    expect(page.locator("#command")).to_have_text("rosenblatt train square")

    open_file(page, "own.csv", b"u,v,kind\n0,0,a\n1,0,a\n4,4,b\n")
    click(page, 2, 1)
    click(page, 0, 0, button="right")
    page.get_by_text("Reading options").click()
    page.locator("#reading-positive").fill("b")
    page.keyboard.press("Enter")
    expect(page.locator("#command")).to_contain_text("--positive b")
    assert rows(page) == ["1,0,a", "4,4,b", "2,1,a"]
    page.locator("#reading-ignore").fill("v")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no place for your edits")
    assert rows(page) == ["1,0,a", "4,4,b", "2,1,a"]


def test_a_class_with_no_samples_is_not_trained(play, assert_command_agrees):
    page = play("data=three")
    press(page, "Clear")
    click(page, 1, 2)
    expect(page.locator("#verdict b")).to_have_text("There is only one class so far.")
    expect(page.locator("#command")).to_be_hidden()
    page.get_by_label("adds class 2").check()
    click(page, -2, -1)
    expect(page.locator("#runs")).to_contain_text("otherwise class 2")
    assert_command_agrees(page)


def test_under_a_wrong_setting_the_present_samples_are_drawn_and_saved(play, tmp_path):
    page = play("step=0")
    click(page, 0.2, 0.5)
    page.reload()
    assert marks(page) == [3, 2]
    assert download(page, "#save-data", tmp_path).read_text().endswith("\n0.2,0.5,1\n")
    open_file(page, "own.csv", b"u,v,kind\n0,0,a\n4,4,b\n")
    assert (marks(page), rows(page)) == ([1, 1], ["0,0,a", "4,4,b"])
    assert download(page, "#save-data", tmp_path).read_text() == "u,v,class\n0,0,a\n4,4,b\n"
    press(page, "Download the figure")
    expect(page.locator("#download-message")).to_contain_text("“Step”")


def test_with_the_server_stopped_the_present_samples_are_drawn_and_saved(serve, visit, tmp_path):
    with serve() as own:
        page = visit(own, tolerated="Failed to load resource")
        settle(page)
    click(page, 0.2, 0.5)
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    assert marks(page) == [3, 2]
    press(page, "fruit")
    assert marks(page) == [4, 4]
    assert download(page, "#save-data", tmp_path).read_text().startswith("x1,x2,class\n90,150,1")


def test_a_server_that_hangs_has_its_verdict_withdrawn(url, visit):
    page = visit(url)
    settle(page)
    page.clock.install()
    held = []
    page.route("**/run", lambda route: held.append(route), times=1)
    page.get_by_role("button", name="xor").click()
    expect(page.locator("#verdict")).to_have_text("Working…")
    expect(page.locator("#verdict")).to_have_attribute("data-separable", "")
    page.clock.fast_forward(10_000)
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    press(page, "xor")
    expect(page.locator("#verdict b")).to_have_text(NOT_SEPARABLE)


def test_a_wrong_setting_is_marked_and_named_by_its_label(play):
    page = play("lang=zh")
    for name, text, label in [
        ("step", "-1", "步长"),
        ("init", "1,2", "初始权向量"),
        ("step", "abc", "步长"),
    ]:
        page.locator(f"#set-{name}").fill(text)
        settle(page)
        expect(page.locator("[aria-invalid=true]")).to_have_id(f"set-{name}")
        expect(page.get_by_role("alert")).to_contain_text(f"“{label}”")
        expect(page.get_by_role("alert")).not_to_contain_text("--")
        press(page, "恢复默认")
    for text, flag in [("0。2", "0.2"), ("１２", "12"), ("1/4", "0.25")]:
        page.locator("#set-step").fill(text)
        expect(page.locator("#command")).to_have_text(f"rosenblatt train square --step {flag}")
    expect(page.locator("[aria-invalid], [role=alert]")).to_have_count(0)


def test_a_pinned_run_that_fails_leaves_the_page_working(play):
    page = play("step=0")
    press(page, "Pin this run")
    page.locator("#set-step").fill("2")
    expect(page.locator("#verdict b")).to_have_text(SEPARABLE)
    go(page, "pin.data=square&pin.step=0")
    expect(page.locator("#verdict b")).to_have_text(SEPARABLE)
    expect(page.locator("#runs")).to_contain_text("“Step” is 0")


def test_each_column_names_its_data_above_the_picture(play):
    page = play("data=fruit&standardize=true")
    press(page, "Pin this run")
    press(page, "square")
    names = page.locator("#runs tr", has_text="Data").locator("td")
    expect(names).to_have_text(["square (4 samples)", "fruit (8 samples)"])
    page.evaluate("scrollTo(0, 0)")
    assert names.first.bounding_box()["y"] < page.locator(PICTURE).bounding_box()["y"] < 450


def test_n_finds_samples_that_coincide(play):
    page = play(f"{PLANE}&class=a&class=b&rows=0,0,0;1,1,0;0,0,0;3,1,1")
    page.locator(PICTURE).focus()
    found = []
    for _ in range(5):
        page.keyboard.press("n")
        found.append(page.locator("#cursor-status").text_content().split()[1])
    assert found == ["1", "2", "3", "4", "1"]


def test_the_outcome_is_said_once(play):
    page = play()
    assert page.locator("body").inner_text().count("separated the data") == 1
    assert go(page, "data=xor").locator("body").inner_text().count("not linearly separable") == 1


def test_a_ready_set_shows_what_it_says(play):
    page = play()

    def errors(name):
        press(page, name)
        found = []
        for offer in [None, *page.locator("#lesson button").all()]:
            if offer:
                offer.click()
                settle(page)
            counts = page.locator("#runs tr", has_text="Counts").locator("td").text_content()
            found.append(int(counts.split()[-2]))
        return found

    assert errors("blobs") == [0, 0, 0]
    for name, wrong in [
        ("xor", [True, False, False]),
        ("rings", [True, False, False]),
        ("outlier", [False, True, False]),
    ]:
        assert [count > 0 for count in errors(name)] == wrong, name
    _, last, *others = errors("overlap")
    assert 0 < max(others) < last
    assert errors("three")[1] == 0
    assert "not linearly separable" in go(page, "data=three").locator("#verdict b").text_content()


def test_a_long_run_has_its_verdict_first_and_gives_way_to_a_newer_one(play):
    page = play()
    page.evaluate("(fragment) => { location.hash = fragment; }", f"{THIN_GAP}&max-updates=1e15")
    expect(page.locator("#verdict")).to_contain_text(f"{SEPARABLE}The perceptron is still at work")
    go(page, "data=xor")
    expect(page.locator("#verdict b")).to_have_text(NOT_SEPARABLE)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_folder_loads_only_what_the_page_needs(site, visit, tmp_path):
    asked = []

    class Host(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path.rsplit("/", 1)[1])

    handler = functools.partial(Host, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        page = visit(f"http://127.0.0.1:{host.server_port}/{site.name}/")
        expect(page.locator("#verdict b")).to_have_text(SEPARABLE)
        assert asked == ["", "engine.bin"]
        press(page, "中文")
        assert "数据" in download(page, "#save-figure", tmp_path).read_text(encoding="utf-8")
        assert sorted(asked[2:]) == ["downloads.bin", "font.bin"]
        host.shutdown()


def test_the_keyboard_alone_adds_moves_and_deletes(play):
    page = play()
    page.locator("#fit").focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert rows(page)[4] == "0.5,0.5,1"
    expect(page.locator(".cursor")).to_be_visible()
    for key in ("n", "Enter", "Shift+ArrowRight", "Shift+ArrowUp", "Enter"):
        page.keyboard.press(key)
    assert rows(page)[0] == "0.01,0.01,1"
    for key in ("n", "Delete"):
        page.keyboard.press(key)
    assert rows(page) == ["0.01,0.01,1", "1,0,2", "1,1,2", "0.5,0.5,1"]


def test_a_chinese_phone(play):
    page = play(locale="zh-CN", color_scheme="dark", **PHONE)
    expect(page.locator(PICTURE)).to_be_in_viewport(ratio=1)
    expect(page.locator("#verdict b")).to_have_text("数据线性可分。")
    expect(page.locator(".rb-weight-space")).to_contain_text("解区")
    page.touchscreen.tap(*place(page, 0.5, 1.2))
    assert len(rows(page)) == 5
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="English").click()
    expect(page.locator("#verdict b")).to_have_text(SEPARABLE)
    expect(page.locator("#training")).to_contain_text("Start")


def test_a_bad_address_gets_a_message_and_the_page_recovers(play):
    page = play(f"{PLANE}&class=a&class=b&rows=0,x")
    expect(page.get_by_role("alert")).to_contain_text('has "x" where a number belongs')
    for fragment, message in [
        ("colour=red", "no setting `colour`"),
        ("data=Cargo.toml", "no built-in set `Cargo.toml`"),
        ("degree=15", "the playground takes 100"),
        (f"{PLANE}&class=a&class=b&rows=0,0,0;1,1", "Sample 2 needs 2 numbers"),
        ("window=1,0,0,1", "must rise"),
        ("window=1,2,3", "four numbers"),
        ("data=xor&max-updates=1e18", "more than 5 seconds"),
    ]:
        expect(go(page, fragment).get_by_role("alert")).to_contain_text(message)
        press(page, "Defaults")
        press(page, "square")
        expect(page.locator("#verdict b")).to_have_text(SEPARABLE)
        expect(page.get_by_role("alert")).to_be_hidden()
