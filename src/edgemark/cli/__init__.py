"""The command line: arguments in, text out. Commands import the library late, so that --help is quick."""

from collections.abc import Sequence

from edgemark.cli.interruption import INTERRUPTED


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    try:
        from edgemark.cli.app import run

        return run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
