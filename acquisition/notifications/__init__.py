"""Telling researchers of their studies' events, by mail and by webhook. See docs/notifications.md."""
