"""Campaigns and jobs, and all that a researcher uses: docs/internals/architecture.md has a map of the packages."""

__version__ = "0.1.0"
