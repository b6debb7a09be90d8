"""Ctrl-C."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

INTERRUPTED = 130


@contextmanager
def abandoned_on_interrupt() -> Iterator[None]:
    """Let Ctrl-C end the process at once. Only for work that writes none of the user's files.

    A KeyboardInterrupt would wait for busy workers, and the compiler's callbacks can swallow it.
    """
    previous = signal.getsignal(signal.SIGINT)
    if previous is signal.default_int_handler:  # a shell's background job ignores Ctrl-C, and still should
        signal.signal(signal.SIGINT, _abandon)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _abandon(*_: object) -> None:
    with suppress(OSError):
        os.write(2, b"\nInterrupted.\n")
    os._exit(INTERRUPTED)
