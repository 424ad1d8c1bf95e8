"""Preparing a campaign: presets, uploads, copies, campaign files and the launch check."""
