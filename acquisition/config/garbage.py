import gc


def collect_less() -> None:
    """Call it once a long-lived process has loaded its code.

    The collector then no longer walks over that code, which also lets forked processes keep sharing its memory, and
    runs once in many requests instead of several times in each.
    """
    gc.freeze()
    gc.set_threshold(20_000)
