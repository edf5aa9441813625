"""The command that the wheel installs behaves as the program does."""

import json
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

SCRIPT = Path(sysconfig.get_path("scripts")) / "rosenblatt"
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
ENDLESS = ["train", "xor", "--max-updates", "1000000000000", "--trace", "--format", "json"]


def ran(*words, given=b""):
    done = subprocess.run(words, input=given, capture_output=True)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("train - --lang zh", 0),
        ("sweep fruit --cv 2 --rule single,batch --max-passes 9 --format csv", 0),
        ("--help", 0),
        ("check xor", 1),
        ("train 没有.csv", 2),
        ("train --no-such-option", 2),
    ],
)
def test_output_and_status_are_the_programs(binary, words, status):
    given = "宽,类\n1,甲\n2,乙\n".encode()
    result = ran(SCRIPT, *words.split(), given=given)
    assert result == ran(binary, *words.split(), given=given)
    assert result[0] == status


def test_the_package_runs_as_a_module():
    assert ran(sys.executable, "-m", "rosenblatt", "check", "xor") == ran(SCRIPT, "check", "xor")


def test_it_starts_without_importing_numpy():
    _, output, imports = ran(sys.executable, "-X", "importtime", SCRIPT, "--version")
    assert output.startswith(b"rosenblatt ")
    assert b"_rosenblatt_command" in imports
    assert b"numpy" not in imports


def test_a_closed_pipe_is_no_error():
    with subprocess.Popen([SCRIPT, *ENDLESS], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_gives_the_state_that_was_reached():
    with subprocess.Popen([SCRIPT, *ENDLESS], **PIPES) as process:
        start = process.stdout.readline()
        process.send_signal(signal.SIGINT)
        result = json.loads(start + process.stdout.read())
        assert (process.wait(), result["outcome"], process.stderr.read()) == (130, "stopped", b"")
