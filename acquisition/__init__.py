"""Campaigns and jobs, and all that a researcher uses: docs/architecture.md has a map of the packages."""

import sys

from acquisition import _aliases

__version__ = "0.1.0"

sys.meta_path.insert(0, _aliases.Finder())
