"""A seeded crowd that works through the real pages."""
