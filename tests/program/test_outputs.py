"""Files appear whole or not at all."""

import os
import pty
import resource
import signal
import subprocess
from pathlib import Path

import pytest

# Hours of work, into a small file.
ENDLESS = "distance box.obj --grid 64 --repeat 1000000 -o f.npy"


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.fixture
def earlier(nearfield):
    """A result is there already, and the test must leave the folder as it is."""
    nearfield("distance box.obj --grid 3 -o f.npy")
    Path("bad.obj").write_text("v 0 0 0\nv 1 0 0\nf 1 2 3\n")
    before = folder()
    yield
    assert folder() == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("bad.obj -o f.npy", "bad.obj"),
        ("box.obj -o f.npy -o nowhere/g.npy", "nowhere/g.npy"),
        ("box.obj -o f.npy -o f.gif", "f.gif"),
        ("box.obj -o f.npy --gradient ./f.npy", "f.npy"),
        ("box.obj -o f.npy --json nowhere/r.jsonl", "nowhere/r.jsonl"),
        ("box.obj -o f.npy --json f.npy.json", "f.npy.json"),
        ("box.obj -o f.npy --json box.obj", "input"),
        ("box.obj -o f.npy --grid 65536", "f.npy"),
        ("box.obj -o f.npy --memory-limit 1MiB --json r.jsonl", "needs"),
    ],
)
def test_a_refused_job_changes_nothing(nearfield, earlier, line, cause):
    assert cause in nearfield.refusal(f"distance {line}")


def test_no_output_replaces_an_input(nearfield):
    Path("p.csv").write_text("0,0,0\n")
    assert "input" in nearfield.refusal("distance box.obj --points p.csv -o p.csv")
    assert Path("p.csv").read_text() == "0,0,0\n"


def test_a_write_that_fails_changes_nothing(nearfield, earlier):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    done = nearfield("distance box.obj --grid 32 -o f.npy", status=1, preexec_fn=limit_files)
    assert "f.npy" in done.stderr


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_batch_job_logs_progress_and_may_be_stopped(nearfield, earlier, stop):
    with subprocess.Popen(nearfield.command(ENDLESS), stderr=subprocess.PIPE) as job:
        line = job.stderr.readline()
        job.send_signal(stop)
    assert b"%" in line and b"\r" not in line
    assert job.returncode == -stop


def test_a_terminal_shows_a_bar_until_ctrl_c(nearfield, earlier, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        nearfield.command(ENDLESS),
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as job:
        os.close(terminal)
        shown = b""
        while b" left" not in shown:
            shown += os.read(screen, 1000)
        job.send_signal(signal.SIGINT)
        while b"interrupted" not in shown:
            shown += os.read(screen, 1000)
    os.close(screen)
    assert b"....] " in shown
    assert job.returncode == -signal.SIGINT
