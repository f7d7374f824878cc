"""`python -m bearingtwin` is the `bearingtwin` command."""

import sys

from bearingtwin.cli.main import main

sys.exit(main())
