"""Campaigns: chains, selection, import, export, admin, REST, background work and commands."""
