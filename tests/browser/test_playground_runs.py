"""The playground's settings, and what it shows of a run."""

from playing import (
    NOT_SEPARABLE,
    PICTURE,
    PLANE,
    SEPARABLE,
    click,
    download,
    go,
    marks,
    place,
    press,
    rows,
    settle,
)
from playwright.sync_api import expect

# The perceptron is still far from a line when its turn ends.
THIN_GAP = f"{PLANE}&class=a&class=b&rows=90,150,0;60,140,0;75,144.99,1;50,80,1;80,125,1"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}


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


def test_the_verdict_and_the_weights_are_those_of_the_run(play):
    # The origin can only score 0, which passes if ties go its way.
    rows = f"{PLANE}&class=a&class=b&rows=1,0,0;0,0,1&no-bias=true"
    page = play(rows)
    expect(page.locator("#verdict b")).to_contain_text("No line")
    expect(go(page, f"{rows}&ties=negative").locator("#verdict b")).to_contain_text("A line")
    expect(go(page, "data=fruit&keep=average").locator("#runs")).to_contain_text("last weights")


def test_the_verdict_under_a_kernel_is_the_runs_own(play):
    page = play()

    def verdict(fragment):
        return go(page, f"data=xor&{fragment}").locator("#verdict b")

    expect(verdict("kernel=linear")).to_have_text(NOT_SEPARABLE)
    expect(verdict("kernel=gauss")).to_have_text("The data is separable under this kernel.")
    expect(verdict("kernel=poly")).to_have_text("The data is not separable under this kernel.")
    expect(verdict("kernel=gauss&max-updates=1")).to_contain_text("no verdict")


def test_the_outcome_is_said_once(play):
    page = play()
    assert page.locator("body").inner_text().count("separated the data") == 1
    assert go(page, "data=xor").locator("body").inner_text().count("not linearly separable") == 1


def test_a_pinned_run_stays_beside_the_next(play):
    page = play("data=fruit")
    page.get_by_role("button", name="Pin this run").click()
    page.locator("#set-step").fill("100,1,1")
    counts = page.locator("#runs tr", has_text="Counts").locator("td")
    expect(counts).to_contain_text(["1,103 updates", "87,776 updates"])
    expect(page.locator(".rb-figure > svg")).to_contain_text(["Pinned run"] * 4)
    page.get_by_role("button", name="Unpin").click()
    expect(counts).to_have_count(1)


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


def test_a_long_run_has_its_verdict_first_and_gives_way_to_a_newer_one(play):
    page = play()
    page.evaluate("(fragment) => { location.hash = fragment; }", f"{THIN_GAP}&max-updates=1e15")
    expect(page.locator("#verdict")).to_contain_text(f"{SEPARABLE}The perceptron is still at work")
    go(page, "data=xor")
    expect(page.locator("#verdict b")).to_have_text(NOT_SEPARABLE)
    expect(page.get_by_role("alert")).to_have_count(0)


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
