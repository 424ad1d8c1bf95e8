"""The 19 phenomena of Rus et al. (2014), Table 4, and the bands of rating and overlap. The examples are our own."""

from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _


class Phenomenon(NamedTuple):
    label: Any
    a: Any
    b: Any


PHENOMENA = {
    "high_overlap": Phenomenon(
        _("Many shared words, different meaning"), _("The dog chased the postman."), _("The postman chased the dog.")
    ),
    "low_overlap": Phenomenon(
        _("Few shared words, same meaning"), _("The shop shut for good."), _("That store is no more.")
    ),
    "length": Phenomenon(
        _("Different length"), _("The ferry is late."), _("The ferry has not come at the time it should.")
    ),
    "negation": Phenomenon(_("Negation"), _("The gate was locked."), _("The gate was not locked.")),
    "context": Phenomenon(_("Meaning in context"), _("She runs a bakery."), _("She manages a bakery.")),
    "extra_information": Phenomenon(
        _("Extra information"), _("We bought a tent."), _("We bought a tent and two maps.")
    ),
    "time": Phenomenon(_("Time"), _("The pool is open from nine to noon."), _("The pool is open for three hours.")),
    "numbers": Phenomenon(_("Numbers"), _("Half of the forty seats were empty."), _("Twenty seats were empty.")),
    "world_knowledge": Phenomenon(
        _("World knowledge"), _("They flew to Lisbon."), _("They flew to Portugal's capital.")
    ),
    "speech_act": Phenomenon(_("Speech act"), _("Could you shut the window?"), _("Please shut the window.")),
    "anaphora": Phenomenon(_("Pronouns and reference"), _("The pilot checked the fuel."), _("She checked it.")),
    "named_entity": Phenomenon(_("Names"), _("The EU set new rules."), _("The European Union set new rules.")),
    "phrasal_verb": Phenomenon(_("Phrasal verbs"), _("They called off the race."), _("They cancelled the race.")),
    "syntax": Phenomenon(_("Sentence structure"), _("Frost ruined the crop."), _("The crop was ruined by frost.")),
    "comparative": Phenomenon(
        _("Comparison"), _("The train is faster than the bus."), _("The bus is slower than the train.")
    ),
    "quantifier": Phenomenon(_("Quantifiers"), _("All the lamps were lit."), _("Some of the lamps were lit.")),
    "adjective": Phenomenon(_("Adjectives"), _("He carried a heavy box."), _("He carried an empty box.")),
    "modality": Phenomenon(
        _("Possibility and necessity"), _("Visitors may wear a badge."), _("Visitors must wear a badge.")
    ),
    "metaphor": Phenomenon(_("Metaphor"), _("The office was a beehive."), _("The office was very busy.")),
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
