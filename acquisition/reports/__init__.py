"""What a campaign has produced so far: its figures, what needs attention, and its chains."""

from acquisition.reports.figures import report

__all__ = ["report"]
