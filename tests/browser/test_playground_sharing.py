"""The playground's address, its downloads and its static files."""

import functools
import http.server
import json
import threading
import zipfile
from pathlib import Path

from playing import (
    PLANE,
    SEPARABLE,
    click,
    download,
    go,
    press,
    settle,
)
from playwright.sync_api import expect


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


RELEASED = json.loads(Path(__file__).with_name("addresses-0.1.0.json").read_text(encoding="utf-8"))


def test_an_address_of_the_first_release_gives_the_run_that_it_gave(play):
    page = play()
    for saved in RELEASED:
        go(page, saved["address"])
        expect(page.locator("#command")).to_have_text(saved["command"])
        cells = page.locator("#runs tr:nth-last-child(-n+2) td")
        expect(cells).to_have_text(saved["counts and decisions"])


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
