class Refused(Exception):
    """A request that the rules do not allow. The message names the cause and the remedy."""


class NoPlace(Exception):
    """There is no work or no money for another sitting just now."""


class Barred(NoPlace):
    """There is work, but this person wrote, answered, skipped or saw all of it."""


class Excluded(NoPlace):
    """This person gets no more work in the study."""
