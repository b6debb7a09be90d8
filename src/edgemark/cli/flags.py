"""The library's messages, with each option spelled as the flag that a user would type."""

import re
import shlex
from collections.abc import Collection

_QUOTED = r'"[^"]*"'
_MENTION = re.compile(
    # Quoted text is a user's name or cell, and is matched only so that it is passed over.
    rf"{_QUOTED}"
    rf"|(?<= )(?P<name>[a-z_]+)=(?P<value>\{{{_QUOTED}: {_QUOTED}\}}|{_QUOTED}|True|False|\d+(?:\.\d+)?|)"
    r"(?: \(--[^)]*\))?(?=[.,;]?(?: |$))"
    r"|^(?P<topic>[a-z_]+)(?=: | must be )"
    r"|(?<= )truth\.(?P<method>[a-z]+)\(\)"
)


def with_flags(message: str, options: Collection[str]) -> str:
    """`pass kinds={"x": "ignore"}` becomes `pass --kinds x=ignore`, and so on for each of `options`."""
    return _MENTION.sub(lambda mention: _as_flag(mention, options), message)


def _as_flag(mention: re.Match[str], options: Collection[str]) -> str:
    name, value = mention["name"] or mention["topic"] or mention["method"], mention["value"]
    if name not in options:
        return mention[0]
    flag = name.replace("_", "-")
    if value == "False":
        return f"--no-{flag}"
    if value in (None, "", "True"):
        return f"--{flag}"
    typed = "=".join(part[1:-1] for part in re.findall(_QUOTED, value)) or value.strip('"')
    # After a blank, a leading hyphen would be taken for another flag.
    return f"--{flag}{'=' if typed.startswith('-') else ' '}{shlex.quote(typed)}"
