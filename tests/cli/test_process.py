"""What only a real process shows."""

import os
import signal
import subprocess
import sys

import pytest

import edgemark as em
from tests.contract.cases import base, written

COMMAND = [sys.executable, "-m", "edgemark"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def test_the_version_is_printed():
    assert subprocess.check_output([*COMMAND, "--version"], text=True).strip() == em.__version__


def test_help_imports_nothing_heavy():
    code = "import sys, edgemark.cli; edgemark.cli.main(['discover', '--help']); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "--exogenous" in printed
    assert not {"numpy", "pandas", "numba", "matplotlib"} & set(printed)


def test_an_ascii_terminal_gets_escapes(tmp_path):
    file = written(tmp_path, "data.csv", base().rename(columns={"a": "Größe"}))
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert rb"Gr\xf6\xdfe" in subprocess.check_output([*COMMAND, "discover", file], env=ascii_only)
    assert subprocess.check_output([*COMMAND, "--help"], env=ascii_only).isascii()


@posix_only
def test_a_closed_pipe_is_no_error_and_the_result_is_still_saved(study, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*COMMAND, "discover", study, "--out", tmp_path], stdout=writer, stderr=writer)
    os.close(writer)
    assert run.returncode == 0
    assert em.load(tmp_path)


@posix_only
def test_ctrl_c_stops_busy_workers_and_leaves_earlier_output_whole(study, tmp_path):
    earlier = em.discover(study)
    earlier.save(tmp_path / "out")
    em.simulate.linear(variables=100, degree=8).save(tmp_path / "large")
    endless = [
        "discover",
        tmp_path / "large",
        "--effort",
        "1000000",
        "--jobs",
        "2",
        "--out",
        tmp_path / "out",
    ]
    with subprocess.Popen(
        [*COMMAND, *endless],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        try:
            assert b"s] " in next(line for line in process.stderr if b"Compiling" not in line)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=20) == 130
            assert b"Traceback" not in process.stderr.read()
        finally:
            process.kill()
    assert em.load(tmp_path / "out") == earlier
