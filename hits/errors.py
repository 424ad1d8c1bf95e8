class Refused(Exception):
    """A request that the rules do not allow. The message names the cause and the remedy."""
