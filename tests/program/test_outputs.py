"""Reading, writing and stopping: files appear whole or not at all."""

import os
import pty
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


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device stands for a full disk")
def test_a_write_that_fails_changes_nothing(nearfield, earlier):
    Path("full.nrrd").symlink_to("/dev/full")
    done = nearfield("distance box.obj --grid 64 -o f.npy -o full.nrrd", status=1)
    Path("full.nrrd").unlink()
    assert "full.nrrd" in done.stderr


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_batch_job_logs_progress_and_may_be_stopped(nearfield, earlier, stop):
    with subprocess.Popen(nearfield.command(ENDLESS), stderr=subprocess.PIPE) as job:
        line = job.stderr.readline()
        job.send_signal(stop)
        job.communicate()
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


def test_reading_is_not_tied_to_the_core_of_the_main_thread(nearfield):
    cores = os.sched_getaffinity(0)
    os.mkfifo("slow.obj")
    command = nearfield.command("distance slow.obj --grid 2")
    with subprocess.Popen(command, env={**os.environ, "OMP_PROC_BIND": "true"}) as job:
        with open("slow.obj", "w") as pipe:  # This returns once the reader has opened it.
            threads = [int(task) for task in os.listdir(f"/proc/{job.pid}/task")]
            allowed = [os.sched_getaffinity(thread) for thread in threads]
            pipe.write(Path("box.obj").read_text())
        assert job.wait() == 0
    assert cores in allowed
