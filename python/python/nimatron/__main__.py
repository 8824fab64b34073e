"""`python -m nimatron` is the `nimatron` command."""

import sys

from nimatron._cli import main

sys.exit(main())
