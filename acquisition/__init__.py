"""Campaigns: chains, selection, import, export, admin, REST, background work and commands."""

__version__ = "0.1.0"
