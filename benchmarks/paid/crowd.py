"""Simulated people who take places on the Prolific stand-in, and work through the real pages."""

import random
from dataclasses import dataclass, field

from acquisition.simulation.pages import Page
from acquisition.simulation.visitor import Visitor
from acquisition.simulation.world import World
from tests.support.prolific import StandIn

SECONDS = {
    "welcome": 90,
    "practice": 12,
    "paraphrase": 90,
    "grammaticality": 15,
    "equivalence": 25,
    "check": 30,
    "wait": 10,
}
WRITING_PRACTICE = 57
ACCURACIES, SHARES = (0.95, 0.8, 0.5), (70, 20, 10)
SPOILT = 0.2  # of rewrites: half of these break the grammar, and half the meaning
BETWEEN_ARRIVALS = 10


def seconds(page: Page, *, by_length: bool) -> float:
    """`by_length` draws lines through published means, which are not quite those that Retold assumes.

    Writing takes 61 s at 8 words and 108 s at 21. A check takes 15 s and 23 s, and one question less in proportion.
    """
    if page.kind == "practice" and "a" not in page.texts:
        return WRITING_PRACTICE

    def of(kind: str, text: str) -> float:
        if not (by_length and text) or kind == "practice":
            return SECONDS[kind]
        along = (len(text.split()) - 8) / 13
        return 61 + 47 * along if kind == "paraphrase" else (15 + 8 * along) * SECONDS[kind] / SECONDS["check"]

    shown = page.texts.get("input") or page.texts.get("a", "")
    return of(page.kind, shown) + (of("equivalence", page.texts["a"]) if page.texts.keys() >= {"input", "a"} else 0)


@dataclass
class Person:
    participant: str
    accuracy: float
    address: str = ""
    began: float = 0
    due: float = 0  # when they send the page that they are on
    _visitor: Visitor | None = None
    page: Page | None = None

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_visitor": None}

    @property
    def visitor(self) -> Visitor:
        """After a restart too, it has the same cookie and stands on the same page."""
        if self._visitor is None:
            self._visitor = Visitor(self.address, secret=self.participant)
            self._visitor.page = self.page or self._visitor.page
        return self._visitor


@dataclass
class Crowd:
    world: World
    rng: random.Random
    returning: bool  # whether every other place goes to someone who has been here before
    by_length: bool = False
    between_arrivals: int = BETWEEN_ARRIVALS
    next_arrival: float = 0
    last_left: float = 0
    at_work: list[Person] = field(default_factory=list)
    at_home: list[Person] = field(default_factory=list)
    lengths: list[float] = field(default_factory=list)  # of the sittings that ended with a code
    returns: int = 0
    arrivals: int = 0

    def act(self, now: float, prolific: StandIn, study: str) -> None:
        if now >= self.next_arrival and prolific.free_places(study):
            self.next_arrival = now + self.between_arrivals
            self._arrive(now, prolific, study)
        for person in [person for person in self.at_work if person.due <= now]:
            person.visitor.send(**self._fields(person))
            self._read(person, now, prolific)

    def _arrive(self, now: float, prolific: StandIn, study: str) -> None:
        """Anyone may try to come back. Those whom the site turns away give the place back, and stay away."""
        back = self.returning and self.at_home and 2 * self.returns < self.arrivals
        person = self.at_home.pop(self.rng.randrange(len(self.at_home))) if back else None
        taken = prolific.take_place(study, person and person.participant)
        person = person or Person(taken["participant"], self.rng.choices(ACCURACIES, SHARES)[0])
        person.address, person.began = taken["url"], now
        person.visitor.open(person.address)
        self.at_work.append(person)
        if self._read(person, now, prolific):
            self.arrivals += 1
            self.returns += bool(back)

    def _read(self, person: Person, now: float, prolific: StandIn) -> bool:
        """Whether they stay."""
        page = person.page = person.visitor.page
        if person.visitor.status != 200:
            raise RuntimeError(f"A worker page answered {person.visitor.status}.")
        turned_away = "give your place back" in page.markup
        if page.kind != "done" and not turned_away:
            person.due = now + round(seconds(page, by_length=self.by_length))
            return True
        self.at_work.remove(person)
        self.last_left = now
        submission = prolific.submission_at(person.address)["id"]
        if turned_away:
            prolific.give_back(submission)
        else:
            prolific.complete(submission, page.texts["code"])
            self.lengths.append(now - person.began)
            self.at_home.append(person)
        return False

    def _fields(self, person: Person) -> dict[str, str]:
        page, fields = person.visitor.page, {}
        if page.kind == "welcome":
            return {"consent": "yes"}
        if "input" in page.texts:
            fields["text"] = self.world.rewrite(page.texts["input"], self.rng, spoil=self.rng.random() < SPOILT)
        if "a" in page.texts:
            right = self.rng.random() < person.accuracy
            fields["answer"] = self.world.answer(page.kind, page.texts["a"], page.texts.get("b"), self.rng, right=right)
        return fields
