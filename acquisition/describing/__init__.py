"""Reports on any corpus of pairs."""

from acquisition.describing.pairs import describe_pairs, side_by_side

__all__ = ["describe_pairs", "side_by_side"]
