"""The submissions of a study on Prolific, counted."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from acquisition.recruiting.prolific.submissions import Review
from hits.recruiting.prolific.records import SCREENED_OUT, TIMED_OUT

COMING_FOR = timedelta(minutes=15)  # someone who has not consented by then is no longer counted on


class Crowd(NamedTuple):
    taken: int  # they hold a place
    live: int  # of those, reserved or at work
    coming: int  # of those, yet to consent here
    late: int  # timed out, so their place is free again, but they will be paid
    handed_in: int  # reached review, whatever became of them
    given_back: int  # of those, returned or rejected
    screened: int  # they have used a screen-out slot, and hold no place

    @classmethod
    def of(cls, reviews: Sequence[Review]) -> "Crowd":
        since = timezone.now() - COMING_FOR
        strangers = [each for each, sitting in reviews if each.live and not sitting]
        timed_out = [each.sitting for each in reviews if each.submission.status == TIMED_OUT and not each.screened]
        return cls(
            taken=sum(each.holds_a_place for each, _ in reviews),
            live=sum(each.live for each, _ in reviews),
            coming=sum(not each.started_at or each.started_at > since for each in strangers),
            late=sum(sitting.reward > 0 and not sitting.payout_id for sitting in timed_out if sitting),
            handed_in=sum(each.handed_in for each, _ in reviews),
            given_back=sum(each.handed_in and each.forfeited for each, _ in reviews),
            screened=sum(each.status == SCREENED_OUT for each, _ in reviews),
        )

    def explains_pause(self, places: int, given_back_before: int) -> bool:
        """Prolific itself pauses a full study when a submission that was handed in is returned or rejected."""
        return self.given_back > given_back_before and self.handed_in - given_back_before >= places
