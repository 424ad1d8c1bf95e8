"""Whole paid studies on a virtual clock. docs/performance.md has the method and the current figures."""
