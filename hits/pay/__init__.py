"""The one account of money, and paying workers from it."""
