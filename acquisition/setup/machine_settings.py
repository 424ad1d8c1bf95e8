"""A campaign's systems as JSON, for REST, clones and campaign files. No key is ever among it."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import serializers

from acquisition.campaigns import estimates, payloads
from acquisition.campaigns.utterances import slot_values
from acquisition.machines import candidates, prompts, systems, tokens
from acquisition.models import Campaign, Member, Output, System
from acquisition.setup.serializers import MoneyField, StrictSerializer

_SAMPLE = 50  # sources whose prompts are measured
_BYTES_A_TOKEN = 4


class WriterSettings(StrictSerializer, serializers.ModelSerializer):
    input_price = MoneyField(required=False, help_text="Of a million prompt tokens, in the campaign's currency.")
    output_price = MoneyField(required=False, help_text="Of a million completion tokens.")

    class Meta:
        model = System
        fields: tuple[str, ...] = systems.SETTINGS
        extra_kwargs = {name: {"required": True, "allow_blank": False} for name in ("base_url", "model")}


class Uploaded(StrictSerializer):
    system = serializers.CharField(max_length=60)
    source = serializers.IntegerField(min_value=0, help_text="Its place in the file's sources, from 0.")  # type: ignore[assignment]
    paraphrase = serializers.CharField(allow_blank=True)  # an unusable one still counts against its system


def writers(campaign: Campaign) -> list[dict[str, Any]]:
    return [dict(row) for row in systems.writers(campaign).filter(dropped=False).values(*systems.SETTINGS)]


def uploaded(campaign: Campaign) -> Iterator[dict[str, Any]]:
    found = Output.objects.filter(system__campaign=campaign.pk, system__dropped=False, hit=None).order_by("id")
    if campaign.has_machines:
        places = {pk: place for place, pk in enumerate(campaign.chains.order_by("id").values_list("id", flat=True))}
        for system, original, written in found.values_list("system__name", "original", "text"):
            yield {"system": system, "source": places[original], "paraphrase": written}


def copy_into(draft: Campaign, settings: list[dict[str, Any]], texts: list[dict[str, Any]]) -> None:
    """Under the lock of a new draft, which has its sources."""
    maker = Member.objects.filter(pool=draft.pk).values_list("user", flat=True).first()
    for position, values in enumerate(settings):
        try:
            systems.save_writer(System(campaign=draft, keeper_id=maker), values)
        except ValidationError as error:
            raise ValidationError({f"writers.{position}": error.messages}) from None
    chains = list(draft.chains.order_by("id").values_list("id", flat=True)) if texts else []
    if any(row["source"] >= len(chains) for row in texts):
        raise ValidationError({"candidates": f"A source's place must be below {len(chains):,}."})
    candidates.store(
        draft, [(n, 0, row["system"], chains[row["source"]], row["paraphrase"]) for n, row in enumerate(texts)]
    )


def token_cost(campaign: Campaign) -> tuple[int, int]:
    """Trials so far, and a call for each planned text: with a reply as short as its input, and as long as allowed."""
    low = high = Fraction(tokens.spent_on_trials(campaign))
    priced = [writer for writer in systems.writers(campaign).filter(dropped=False) if writer.is_priced]
    chains = list(campaign.chains.order_by("id")[:_SAMPLE]) if priced else []
    share = Fraction(systems.planned_calls(campaign), len(chains)) if chains else 0
    for chain in chains:
        payload = payloads.to_write(campaign, chain, slot_values.of(campaign, chain).text)
        for writer in priced:
            request = prompts.request(campaign, writer, payload, "")
            prompt, reply = (len(part.encode()) / _BYTES_A_TOKEN for part in (request.prompt, request.text))
            low += share * tokens.price(writer, prompt + reply, min(reply, writer.max_tokens))
            high += share * tokens.most(writer, request)
    return math.ceil(low), math.ceil(high)


def probable_cost(campaign: Campaign) -> int:
    """What the systems add to a campaign: the judging of their texts, and short replies' tokens."""
    chains = campaign.chains.count()
    both, alone = (
        estimates.effort(each, chains=chains, workers=0, dispute=estimates.PROBABLE_DISPUTE).tasks
        for each in (campaign, estimates.without_machines(campaign))
    )
    judging = estimates.Effort({kind: both[kind] - alone[kind] for kind in both})
    return judging.cost(campaign) + estimates.rewards_for(campaign, judging) + token_cost(campaign)[0]
