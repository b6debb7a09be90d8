"""`python -m edgemark`."""

from edgemark.cli import program

raise SystemExit(program())
