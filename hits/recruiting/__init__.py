"""People who come from a platform: their places, their paid sittings, and Prolific's API."""
