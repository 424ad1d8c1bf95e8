"""The researcher's workbench: plain views inside the Unfold admin's frame. See `pages`."""
