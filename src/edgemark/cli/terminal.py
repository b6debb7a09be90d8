"""Writing to a terminal, pipe or file, whatever its width and encoding."""

import io
import json
import os
import re
import sys
import textwrap
from contextlib import suppress
from typing import Any, TextIO

from edgemark.errors import InputError

# Control characters, and the marks that break a line or reverse its direction.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_LEAST_WIDTH = 20


def tolerate_any_encoding() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # standard error does so already
        sys.stdout.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    """`text` with an escape in place of each character that the terminal would obey or cannot show."""
    escaped = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
    encoding = sys.stdout.encoding or "utf-8"
    return escaped.encode(encoding, "backslashreplace").decode(encoding)


def width_of(stream: TextIO) -> int | None:
    """The columns of the terminal, or None for a pipe or file."""
    with suppress(OSError, ValueError):
        return max(os.get_terminal_size(stream.fileno()).columns or 80, _LEAST_WIDTH)
    return None


def show(*lines: str) -> None:
    """Lines of the result, on standard output."""
    write(sys.stdout, "".join(f"{printable(line)}\n" for line in lines))


def show_json(document: dict[str, Any]) -> None:
    write(sys.stdout, f"{json.dumps(document, indent=1, allow_nan=False)}\n")


def tell(message: str, label: str = "") -> None:
    """A message on standard error: wrapped for a terminal, and on one line for a log."""
    text = label + printable(message)
    if width := width_of(sys.stderr):
        indent = " " * len(label)
        text = textwrap.fill(
            text, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )
    write(sys.stderr, f"{text}\n")


def write(stream: TextIO, text: str) -> None:
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        # Python would flush again on exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # The reader of a closed pipe has all that it wants, as with `| head`.
        if stream is sys.stdout and not isinstance(error, BrokenPipeError):
            raise InputError(f"Cannot write the output ({error.strerror}). Send it elsewhere.") from None
