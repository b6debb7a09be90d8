"""`python -m edgemark`."""

from edgemark.cli import main

raise SystemExit(main())
