"""Headless Chromium, and the built command, for the tests of pages."""

import contextlib
import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def binary():
    """The command under test: $ROSENBLATT, or else the debug build."""
    return Path(os.environ.get("ROSENBLATT", ROOT / "target/debug/rosenblatt")).resolve()


@pytest.fixture(scope="session")
def site():
    """The static playground under test: $ROSENBLATT_SITE, or else what `scripts/test` builds."""
    folder = Path(os.environ.get("ROSENBLATT_SITE", ROOT / "target/site-quick")).resolve()
    assert folder.is_dir(), f"build it with: scripts/site --quick {folder}"
    return folder


@pytest.fixture(scope="session")
def rosenblatt(binary):
    """Runs the command, and gives its standard output."""

    def run(*arguments, cwd=None):
        done = subprocess.run(
            [binary, *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": ""},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def serve(binary):
    """Runs `rosenblatt play` for the length of a `with`, with so many file handles."""

    @contextlib.contextmanager
    def serving(handles=1024):
        with subprocess.Popen(
            [binary, "play", "--port", "0"],
            stdout=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (handles, handles)),
        ) as process:
            try:
                yield process.stdout.readline().strip()
            finally:
                process.terminate()

    return serving


@pytest.fixture(scope="session")
def url(serve):
    """The address of a playground that the tests share."""
    with serve() as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens a file (a Path) or a URL, with any options of Playwright's `new_context`.

    The test fails if a page logs an error that does not hold the `tolerated` text, or asks for
    anything but itself and, when it is served, its own server. Such a request is never sent.
    """
    contexts, faults = [], []

    def open_page(target, tolerated=None, **options):
        url = target.as_uri() if isinstance(target, Path) else target
        own = url.split("#")[0] if url.startswith("file:") else "/".join(url.split("/")[:3]) + "/"
        defaults = {"viewport": {"width": 1280, "height": 900}, "locale": "en-US"}
        context = browser.new_context(**defaults | options)
        contexts.append(context)

        def refuse(route):
            faults.append(f"outside request: {route.request.url}")
            route.abort()

        def hear(line):
            if line.type in ("error", "warning") and not (tolerated and tolerated in line.text):
                faults.append(line.text)

        context.route(lambda asked: not asked.startswith((own, "blob:")), refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on("console", hear)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
