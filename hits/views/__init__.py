"""The worker pages."""
