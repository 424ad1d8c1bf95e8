"""How many places and late rewards still fit under the autopilot's spending limit."""

from dataclasses import dataclass

from acquisition.models import Study
from acquisition.recruiting.prolific import billing
from acquisition.recruiting.prolific.submission_counts import Crowd
from hits.pay import money
from hits.recruiting.prolific import records


@dataclass(frozen=True)
class Cap:
    study: Study
    amount: int
    place: int  # the price of one
    covers_bonuses: bool
    screen_out: int = 0  # the price of one
    slots: int = 0  # the screen-outs that Prolific may pay without asking

    def places(self, crowd: Crowd) -> int:
        """How many the study may have in all. Bonuses that people have earned come before further places."""
        return (self._for_places() - self._due()) // self.place - crowd.late

    def late_rewards(self, crowd: Crowd) -> int:
        """How many who timed out can be paid. Each needs a place, as theirs may have gone to someone else."""
        return max(self._for_places() // self.place - crowd.taken, 0)

    def used(self, remote: records.Study, crowd: Crowd) -> int:
        """Prolific gives back the price of places that a stop has left untaken."""
        holds_none = remote.status in (records.UNPUBLISHED, records.AWAITING_REVIEW, records.COMPLETED)
        places = crowd.taken if holds_none else max(remote.places, crowd.taken)
        slots = crowd.screened if holds_none else max(self.slots, crowd.screened)
        return (places + crowd.late) * self.place + slots * self.screen_out + self._ordered()

    def further_slots(self, remote: records.Study, crowd: Crowd) -> int:
        """How many fit beside the places that the study has."""
        held = (max(remote.places, crowd.taken) + crowd.late) * self.place
        return max(self._for_places() - self._due() - held, 0) // self.screen_out

    def _for_places(self) -> int:
        return self.amount - self._ordered() - self.slots * self.screen_out

    def _due(self) -> int:
        return money.with_fee(self.study, billing.due_to_its_people(self.study)) if self.covers_bonuses else 0

    def _ordered(self) -> int:
        return billing.ordered(self.study) if self.covers_bonuses else 0
