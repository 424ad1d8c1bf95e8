"""Whether a text that a system wrote elsewhere can go to the judges. It is taken whole, less its slot markup."""

import re

from django.utils import translation

from acquisition.campaigns import payloads
from acquisition.campaigns.utterances import slot_values
from acquisition.db import batching
from acquisition.models import Campaign, Chain, Output
from hits.db.locking import needs_lock
from hits.kinds.forms import ParaphraseForm
from hits.payloads import Payload

_FORMULA_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")  # such as #VALUE! and #NAME?


def as_a_worker(text: str, shown: Payload) -> tuple[str, str]:
    """The text as a worker's form would store it, or else what that form would say against it, in English."""
    with translation.override("en"):
        form = ParaphraseForm({"text": text}, payload=shown)
        return (form.cleaned_data["text"], "") if form.is_valid() else ("", " ".join(map(str, form.errors["text"])))


def examine(campaign: Campaign, chain: Chain, text: str) -> Output:
    """Unsaved, and without its system. It has a `fault` if a worker's form would have sent the text back."""
    output = Output(original_id=chain.pk, text=text)
    if not text.strip():
        output.outcome, output.fault = Output.Outcome.EMPTY, "Its paraphrase is empty."
    elif _FORMULA_ERROR.fullmatch(text):
        output.outcome, output.fault = Output.Outcome.EMPTY, f"Its paraphrase is a spreadsheet's error, “{text}”."
    else:
        shown = payloads.to_write(campaign, chain, slot_values.of(campaign, chain).text)
        cleaned, said = as_a_worker(slot_values.plain(campaign, text), shown)
        if said:
            output.outcome, output.fault = Output.Outcome.INVALID, f"A worker would be told: “{said}”"
        else:
            output.text = cleaned
    return output


@needs_lock
def examine_again(campaign: Campaign) -> None:
    """At launch, since a draft's slot markup and values to keep may have changed after the upload."""
    outputs = Output.objects.filter(system__campaign=campaign.pk, hit=None).select_related("original")
    for batch in batching.by_id(outputs if campaign.keeps_values else outputs.exclude(fault=""), 500):
        for old in batch:
            new = examine(campaign, old.original, old.text)
            if (new.text, new.outcome) != (old.text, old.outcome):
                Output.objects.filter(pk=old.pk).update(text=new.text, outcome=new.outcome, fault=new.fault)
