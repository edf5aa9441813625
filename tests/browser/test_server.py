"""The server behind `rosenblatt play`."""

import contextlib
import http.client
import json
import socket
from urllib.parse import urlsplit

import pytest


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
    upload = {"name": str(path), "content": "", "lang": "en"}
    for route, body in (("/run", run), ("/open", upload)):
        reply = json.loads(ask(url, "POST", route, json.dumps(body), Origin=own)[1])
        assert list(reply) == ["error"]
        assert "secret" not in reply["error"]

    table = {"features": ["u"], "classes": ["a", "b"], "rows": [[1, 0]] * 5001}
    many = json.dumps({"current": {"table": table, "settings": {}}, "lang": "en"})
    assert "the playground takes 5,000" in ask(url, "POST", "/run", many, Origin=own)[1]
    assert ask(url, "POST", "/run", " " * (5 << 20), Origin=own)[0] == 413
    assert ask(url, "POST", "/run", "{", Origin=own)[0] == 400


def test_a_cookie_in_chinese_is_no_obstacle(url):
    assert ask(url, "GET", "/", Cookie="名字=感知器".encode())[0] == 200


@pytest.mark.parametrize("handles", [1024, 400])
def test_idle_connections_do_not_stop_the_server(serve, handles):
    with serve(handles) as own, contextlib.ExitStack() as idle:
        for _ in range(512):
            idle.enter_context(socket.create_connection(("127.0.0.1", urlsplit(own).port)))
        assert ask(own, "GET", "/")[0] == 200
