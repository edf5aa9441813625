"""Every `sh` and `python` block of the docs runs as written, each page in an empty folder."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
# These build or install the project, or run this very test.
PROJECT_COMMANDS = ("cargo install ", "cargo doc ", "pip install ", "scripts/", "benchmarks/")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def serves_a_page(command, folder):
    # On a free port, whichever the page names.
    command = re.sub(r"\s+#.*| --port \d+", "", command) + " --port 0"
    with subprocess.Popen(
        ["bash", "-c", f"exec {command}"], cwd=folder, stdout=subprocess.PIPE
    ) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline().decode())[0]
            return b"<html" in urlopen(url, timeout=30).read()
        finally:
            server.send_signal(signal.SIGKILL)


@each_page
def test_examples_run(page, tmp_path, binary, monkeypatch):
    monkeypatch.setenv("PATH", str(binary.parent), prepend=os.pathsep)
    script = []
    for line in "".join(blocks(page, "sh")).splitlines():
        line = line.replace("cargo run --release --", "rosenblatt")
        if line.startswith("rosenblatt play"):
            assert serves_a_page(line, tmp_path)
        elif line.startswith(("scripts/", "benchmarks/")):
            assert os.access(ROOT / line.split()[0], os.X_OK)
        elif not line.startswith(PROJECT_COMMANDS):
            script.append(line)
    # A file, since Dask's workers import the main module.
    (tmp_path / "examples.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    for command in (["bash", "-euxc", "\n".join(script)], [sys.executable, "examples.py"]):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-2000:]


@each_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
