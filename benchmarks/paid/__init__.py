"""Whole paid studies on a virtual clock. docs/internals/performance.md has the method and the current figures."""
