class Refused(Exception):
    """A request that the rules do not allow. The message names the cause and the remedy."""


class NoPlace(Exception):
    """There is no work or no money for another sitting just now."""
