import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")

# scripts/test runs these in the background, where a shell has Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def target():
    return TARGET


@pytest.fixture
def plaza():
    return ROOT / "examples/plaza.toml"


@pytest.fixture
def command():
    """Runs the command line, and gives what it complained of."""

    def run(line, code=0):
        ended = subprocess.run([TARGET / "debug/madding", *line.split()], capture_output=True, text=True, check=False)
        assert ended.returncode == code, ended.stderr
        return ended.stderr

    return run
