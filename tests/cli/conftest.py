from pathlib import Path
from types import SimpleNamespace

import pytest

from edgemark.cli import main


@pytest.fixture
def study():
    return Path(__file__).parents[2] / "examples" / "study"


@pytest.fixture
def edgemark(capsys):
    """Run a command in this process."""

    def run(*arguments):
        status = main([str(each) for each in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
