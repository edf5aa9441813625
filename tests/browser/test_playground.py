"""`rosenblatt play`: the page, and the server that each test session starts for it."""

import http.client
import json
import shlex
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

PICTURE = ".rb-boundary > svg"
SEPARABLE = "The data is linearly separable."
NOT_SEPARABLE = "The data is not linearly separable."


@pytest.fixture(scope="module")
def url(binary):
    with subprocess.Popen(
        [binary, "play", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        yield server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def play(url, visit):
    def open_playground(fragment="", **options):
        page = visit(f"{url}#{fragment}", **options)
        settle(page)
        return page

    return open_playground


def settle(page):
    expect(page.locator("#stage")).to_have_attribute("aria-busy", "false", timeout=15_000)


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
    with page.expect_download() as saved:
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


@pytest.mark.parametrize(
    "table",
    [
        "feature=u&feature=v&class=a&class=b&rows=0,0,0;2,1,1;1,3,0",
        # The first row is negative, and a feature looks like a row number and a label.
        "feature=id&feature=y&class=no good&class=1&rows=1,0,1;2,1,1;3,0,0;4,1,0",
        "feature=长&feature=宽&class=甲&class=乙&class=丙&rows=0,0,2;4,1,1;1,5,0",
    ],
)
def test_the_command_repeats_the_run_on_the_downloaded_data(play, rosenblatt, tmp_path, table):
    page = play(f"{table}&step=0.5")
    download(page, "#save-data", tmp_path)
    words = shlex.split(page.locator("#command").text_content())
    result = json.loads(rosenblatt(*words[1:], "--format", "json", cwd=tmp_path))
    weights = result["weights"][0] if len(result["classes"]) > 2 else result["weights"]
    written = ", ".join(f"{weight:g}" for weight in weights).replace("-", "−")
    expect(page.locator(".rb-working")).to_contain_text(f"({written})")
    expect(page.locator("#verdict span")).to_contain_text(f"{result['updates']} updates")


RELEASED = json.loads(Path(__file__).with_name("addresses-0.1.0.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("saved", RELEASED)
def test_an_address_of_the_first_release_gives_the_run_that_it_gave(play, saved):
    page = play(saved["address"])
    expect(page.locator("#command")).to_have_text(saved["command"])
    cells = page.locator("#runs tr:nth-last-child(-n+2) td")
    expect(cells).to_have_text(saved["counts and decisions"])


def test_the_verdict_and_the_weights_are_those_of_the_run(play):
    # The origin can only score 0, which passes if ties go its way.
    rows = "feature=u&feature=v&class=a&class=b&rows=1,0,0;0,0,1&no-bias=true"
    expect(play(rows).locator("#verdict b")).to_contain_text("No line")
    expect(play(f"{rows}&ties=negative").locator("#verdict b")).to_contain_text("A line")
    expect(play("data=fruit&keep=average").locator("#runs")).to_contain_text("last weights, since")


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


def test_the_verdict_under_a_kernel_is_the_runs_own(play):
    def verdict(fragment):
        return play(f"data=xor&{fragment}").locator("#verdict b")

    expect(verdict("kernel=linear")).to_have_text(NOT_SEPARABLE)
    expect(verdict("kernel=gauss")).to_have_text("The data is separable under this kernel.")
    expect(verdict("kernel=poly")).to_have_text("The data is not separable under this kernel.")
    expect(verdict("kernel=gauss&max-updates=1")).to_contain_text("no verdict")


def test_figures_download(play, tmp_path):
    page = play()
    page.locator("#kind").select_option("weight-space")
    assert "Solution cone" in download(page, "#save-figure", tmp_path).read_text(encoding="utf-8")
    page.locator("#format").select_option("png")
    assert download(page, "#save-figure", tmp_path).read_bytes().startswith(b"\x89PNG")


def test_a_file_opens_as_the_command_reads_it(play, tmp_path):
    page = play()
    path = tmp_path / "瓜.csv"
    lines = ["密度;<b>;a&b;好瓜", "0,7;0,4;1;是", "0,6;?;2;是", "0,2;0,1;5;否", "0,3;0,2;3;否"]
    path.write_bytes("\r\n".join(lines).encode("gbk"))
    page.locator("#file").set_input_files(path)
    expect(page.get_by_role("alert")).to_contain_text("--missing drop")
    page.locator("#flags").fill("--missing drop")
    page.locator("#flags").press("Enter")
    expect(page.locator("#across option")).to_have_text(["密度", "<b>", "a&b"])
    expect(page.get_by_role("alert")).to_be_hidden()
    page.get_by_role("button", name="Keep these two").click()
    assert rows(page) == ["0.7,0.4,是", "0.2,0.1,否", "0.3,0.2,否"]
    expect(page.locator(PICTURE)).to_contain_text("<b>")


def test_samples_can_be_typed(play):
    page = play()
    page.get_by_text("Type or paste samples").click()
    page.locator("#text").fill("3\t3\t+1\n4\t3\t+1\n1\t1\t-1\n")
    page.get_by_role("button", name="Use these samples").click()
    expect(page.locator("#verdict span")).to_contain_text("7 updates")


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
    page = play(locale="zh-CN", viewport={"width": 360, "height": 700}, has_touch=True)
    expect(page.locator("#verdict b")).to_have_text("数据线性可分。")
    expect(page.locator(".rb-weight-space")).to_contain_text("解区")
    page.touchscreen.tap(*place(page, 0.5, 1.2))
    assert len(rows(page)) == 5
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="English").click()
    expect(page.locator("#verdict b")).to_have_text(SEPARABLE)
    expect(page.locator("#training")).to_contain_text("Start")


@pytest.mark.parametrize(
    ("fragment", "message"),
    [
        ("step=-1", "--step is -1"),
        ("init=1,2", "--init"),
        ("colour=red", "no setting `colour`"),
        ("data=Cargo.toml", "no built-in set `Cargo.toml`"),
        ("degree=15", "the playground takes 100"),
        ("feature=u&feature=v&class=a&class=b&rows=0,0,0;1,1", "Sample 2 needs 2 numbers"),
        ("feature=u&class=a&class=b&rows=0,x", 'has "x" where a number belongs'),
        ("window=1,0,0,1", "must rise"),
        ("data=xor&max-updates=1e18", "more than 5 seconds"),
    ],
)
def test_a_bad_request_gets_a_message_and_the_page_recovers(url, visit, fragment, message):
    page = visit(f"{url}#{fragment}")
    expect(page.get_by_role("alert")).to_contain_text(message, timeout=20_000)
    page.get_by_role("button", name="Defaults").click()
    page.get_by_role("button", name="square").click()
    expect(page.locator("#verdict b")).to_have_text(SEPARABLE, timeout=20_000)
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_slow_reply_never_overwrites_a_newer_one(play):
    page = play()
    held = []
    page.route("**/run", lambda route: held.append(route), times=1)
    page.get_by_role("button", name="xor").click()
    page.get_by_role("button", name="fruit").click()
    expect(page.locator("#verdict span")).to_contain_text("87,776 updates")
    with page.expect_event("requestfinished"):
        held[0].continue_()
    # A later round trip, by which time the page has dealt with the slow reply.
    page.evaluate("fetch('playground.css').then((reply) => reply.text())")
    assert page.locator("#verdict b").text_content() == SEPARABLE


def ask(url, method, path, body=None, **headers):
    """The status and body of one request to the test's own server."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=20)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(method, path, body, named)
    with connection.getresponse() as reply:
        return reply.status, reply.read().decode()


def test_the_server_answers_only_its_own_page(url):
    assert urlsplit(url).hostname == "127.0.0.1"
    own = url.rstrip("/")
    run = json.dumps({"current": {"data": "square", "settings": {}}, "lang": "en"})
    assert ask(url, "POST", "/run", run, Origin=own)[0] == 200
    assert ask(url, "GET", "/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document")[0] == 200
    refused = [
        ask(url, "POST", "/run", run),
        ask(url, "POST", "/run", run, Origin="http://other.test"),
        ask(url, "POST", "/run", run, Origin="http://other.test", Host="other.test"),
        ask(url, "GET", "/", Host=f"other.test:{urlsplit(url).port}"),
        ask(url, "GET", "/playground.js", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="script"),
    ]
    assert [status for status, _ in refused] == [403] * 5


def test_the_server_reads_no_path_and_bounds_a_request(url, tmp_path):
    own = url.rstrip("/")
    path = tmp_path / "private.csv"
    path.write_text("secret,class\n1,a\n2,b\n")
    assert ask(url, "GET", f"/..{path}")[0] == 404
    run = {"current": {"data": str(path), "settings": {}}, "lang": "en"}
    upload = {"name": str(path), "content": "", "flags": "", "lang": "en"}
    for route, body in (("/run", run), ("/open", upload)):
        reply = json.loads(ask(url, "POST", route, json.dumps(body), Origin=own)[1])
        assert list(reply) == ["error"]
        assert "secret" not in reply["error"]

    table = {"features": ["u"], "classes": ["a", "b"], "rows": [[1, 0]] * 5001}
    many = json.dumps({"current": {"table": table, "settings": {}}, "lang": "en"})
    assert "the playground takes 5,000" in ask(url, "POST", "/run", many, Origin=own)[1]
    assert ask(url, "POST", "/run", " " * (5 << 20), Origin=own)[0] == 413
    assert ask(url, "POST", "/run", "{", Origin=own)[0] == 400
