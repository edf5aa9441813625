"""The playground's page, both from `rosenblatt play` and as the one file that works offline."""

import json
import shlex

import pytest
from playing import download, settle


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
