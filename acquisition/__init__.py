"""Campaigns and jobs, and all that a researcher uses: docs/architecture.md has a map of the packages."""

__version__ = "0.1.0"
