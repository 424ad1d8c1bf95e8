"""The 19 phenomena of Rus et al. (2014), Table 4, and the bands of rating and overlap. The examples are our own."""

from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _


class Phenomenon(NamedTuple):
    label: Any
    a: str
    b: str


PHENOMENA = {
    "high_overlap": Phenomenon(
        _("Many shared words, different meaning"), "The dog chased the postman.", "The postman chased the dog."
    ),
    "low_overlap": Phenomenon(_("Few shared words, same meaning"), "The shop shut for good.", "That store is no more."),
    "length": Phenomenon(_("Different length"), "The ferry is late.", "The ferry has not come at the time it should."),
    "negation": Phenomenon(_("Negation"), "The gate was locked.", "The gate was not locked."),
    "context": Phenomenon(_("Meaning in context"), "She runs a bakery.", "She manages a bakery."),
    "extra_information": Phenomenon(_("Extra information"), "We bought a tent.", "We bought a tent and two maps."),
    "time": Phenomenon(_("Time"), "The pool is open from nine to noon.", "The pool is open for three hours."),
    "numbers": Phenomenon(_("Numbers"), "Half of the forty seats were empty.", "Twenty seats were empty."),
    "world_knowledge": Phenomenon(_("World knowledge"), "They flew to Lisbon.", "They flew to Portugal's capital."),
    "speech_act": Phenomenon(_("Speech act"), "Could you shut the window?", "Please shut the window."),
    "anaphora": Phenomenon(_("Pronouns and reference"), "The pilot checked the fuel.", "She checked it."),
    "named_entity": Phenomenon(_("Names"), "The EU set new rules.", "The European Union set new rules."),
    "phrasal_verb": Phenomenon(_("Phrasal verbs"), "They called off the race.", "They cancelled the race."),
    "syntax": Phenomenon(_("Sentence structure"), "Frost ruined the crop.", "The crop was ruined by frost."),
    "comparative": Phenomenon(
        _("Comparison"), "The train is faster than the bus.", "The bus is slower than the train."
    ),
    "quantifier": Phenomenon(_("Quantifiers"), "All the lamps were lit.", "Some of the lamps were lit."),
    "adjective": Phenomenon(_("Adjectives"), "He carried a heavy box.", "He carried an empty box."),
    "modality": Phenomenon(_("Possibility and necessity"), "Visitors may wear a badge.", "Visitors must wear a badge."),
    "metaphor": Phenomenon(_("Metaphor"), "The office was a beehive.", "The office was very busy."),
}
RATING_BANDS = {
    "low": _("0 to 3: different meanings"),
    "middle": _("4 to 6: partly the same meaning"),
    "high": _("7 to 10: nearly or exactly the same meaning"),
}
OVERLAP_BANDS = {
    "low": _("Under a third of the words shared"),
    "middle": _("About half of the words shared"),
    "high": _("Two thirds or more of the words shared"),
}
