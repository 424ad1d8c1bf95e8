"""Adding, changing and dropping a campaign's systems."""

import json
import math
from typing import Any
from urllib.parse import urlsplit

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from acquisition import outbound
from acquisition.accounts import access
from acquisition.campaigns import estimates, machine_chains
from acquisition.machines import halting, tokens
from acquisition.models import Campaign, Chain, Output, System
from acquisition.studies import lifecycle
from hits import changes, states
from hits.db import sealing
from hits.db.locking import locked_again, needs_lock
from hits.errors import Refused

MOST = 12
PEOPLE = "People"  # their name beside the systems'
SETTINGS = tuple(f.name for f in System._meta.concrete_fields if f.editable and f.name not in ("id", "campaign"))
_SPARE_CALLS, _LONGEST_KEY, _LONGEST_EXTRA = 30, 4000, 4000
# Request fields that Retold sets itself, or that would let a call cost more than it reserves.
_OWN_FIELDS = {"model", "messages", "stream", "temperature", "top_p", "seed", "n", "n_cmpl", "best_of"}
_OWN_FIELDS |= {"max_tokens", "max_completion_tokens", "max_new_tokens", "n_predict"}
_FROZEN = {"name", "model"}  # once it has written, or one row of the comparison would stand for two models


def writers(campaign: Campaign) -> QuerySet[System]:
    return campaign.systems.exclude(base_url="").order_by("id")


def host(writer: System) -> str:
    return urlsplit(writer.base_url).netloc


def planned_calls(campaign: Campaign) -> int:
    return campaign.chains.count() * sum(estimates.paraphrases_by_round(campaign))


def cap(campaign: Campaign, writer: System) -> int:
    if writer.max_calls:
        return writer.max_calls
    reopened = writer.outputs.filter(outcome=Output.Outcome.REOPENED).count()
    return halting.TRIES * planned_calls(campaign) + _SPARE_CALLS + reopened


def add_writer(campaign: Campaign, values: dict[str, Any], user: User | None) -> System:
    """`values` are `SETTINGS`, and perhaps `api_key`. In a launched campaign it starts at once."""
    with locked_again(campaign) as campaign:
        require_open(campaign)
        if campaign.drafts_only:
            raise Refused("Nobody writes in this campaign, and nor does a machine. Upload the model's drafts.")
        writer = System(campaign=campaign, keeper=user)
        save_writer(writer, values)
        refresh(campaign)
        access.log(campaign, user, "add_writer", system=writer.name, host=host(writer), model=writer.model)
    return writer


def change_writer(campaign: Campaign, pk: int, values: dict[str, Any], user: User | None) -> System:
    """One that had stopped is tried again, even if nothing is changed."""
    with locked_again(campaign) as campaign:
        require_open(campaign)
        writer = writers(campaign).filter(pk=pk, dropped=False).first()
        if writer is None:
            raise Refused("This writer has been dropped. Add it again under another name.")
        changed = [name for name, value in values.items() if name == "api_key" or getattr(writer, name) != value]
        if (frozen := _FROZEN.intersection(changed)) and writer.outputs.filter(outcome="written").exists():
            raise ValidationError(dict.fromkeys(frozen, "It has written texts, so this is fixed. Add another writer."))
        if writer.keeper_id is None or {"base_url", "api_key"}.intersection(changed):
            writer.keeper = user
        elsewhere = urlsplit(writer.base_url)[:2] != _place(values.get("base_url", writer.base_url))
        if elsewhere and writer.sealed_key and "api_key" not in values:
            raise ValidationError({"api_key": "The stored key goes to no other host. Enter it again, or remove it."})
        halting.restart(campaign, writer, changed)
        if {"base_url", "model", "length_field"}.intersection(changed):
            writer.prompt_overrun = writer.completion_overrun = 0
        save_writer(writer, values)
        tokens.charge_earlier_calls(campaign, writer)
        access.log(campaign, user, "change_writer", system=writer.name, fields=sorted(changed))
    return writer


def _place(address: str) -> tuple[str, str]:
    try:
        return urlsplit(address)[:2]
    except ValueError:
        return "", ""


def save_writer(writer: System, values: dict[str, Any]) -> None:
    for name in values.keys() & SETTINGS:
        setattr(writer, name, values[name])
    if (key := values.get("api_key")) is not None:
        if len(key) > _LONGEST_KEY or not all("!" <= char <= "~" for char in key):
            raise ValidationError({"api_key": "A key has only ASCII letters, digits and signs, and no space."})
        writer.sealed_key = sealing.seal(key) if key else ""
    writer.base_url = writer.base_url.rstrip("/").removesuffix("/chat/completions")
    try:
        outbound.check(writer.base_url)
    except outbound.Barred as error:
        raise ValidationError({"base_url": str(error)}) from None
    if "?" in writer.base_url or "#" in writer.base_url:
        raise ValidationError({"base_url": "Leave out the part from ? or # on. A key has a field of its own."})
    if odd := [name for name in ("temperature", "top_p") if math.isnan(getattr(writer, name) or 0)]:
        raise ValidationError(dict.fromkeys(odd, "Give a number."))
    if not writer.model:
        raise ValidationError({"model": "Name the model."})
    _check_extra(writer.extra_body)
    save(writer)


def _check_extra(fields: Any) -> None:
    try:
        written = json.dumps(fields, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        written = b""
    if not isinstance(fields, dict) or not 0 < len(written) <= _LONGEST_EXTRA or b"\\u0000" in written:
        message = f'Give a JSON object of up to {_LONGEST_EXTRA:,} bytes, such as {{"reasoning_effort": "none"}}.'
        raise ValidationError({"extra_body": message})
    if own := _OWN_FIELDS.intersection(fields):
        raise ValidationError({"extra_body": f"Leave out “{min(own)}”: it follows from the writer's other settings."})


def save(system: System) -> None:
    others = System.objects.filter(campaign=system.campaign_id).exclude(pk=system.pk)
    system.full_clean(exclude=["campaign"], validate_constraints=False)
    if not system.name.isprintable():
        raise ValidationError({"name": "A system's name is one line of visible characters."})
    if system.name.casefold() == PEOPLE.casefold() or others.filter(name=system.name).exists():
        raise ValidationError({"name": f"The name “{system.name}” is taken. Choose another."})
    if others.count() >= MOST:
        raise ValidationError({"name": f"A campaign compares at most {MOST} systems."})
    system.save()


def drop(campaign: Campaign, pk: int, user: User | None) -> None:
    """A draft forgets the system. Otherwise its calls and its judging stop, its key goes, and its texts stay."""
    with locked_again(campaign) as campaign:
        system = campaign.systems.filter(pk=pk, dropped=False).first()
        if system is None:
            raise Refused("This system has already been dropped.")
        if campaign.state == Campaign.State.DRAFT:
            system.delete()
        else:
            campaign.systems.filter(pk=pk).update(dropped=True, sealed_key="")
            numbers = list(system.chains.filter(end="").values_list("id", flat=True))
            system.chains.filter(end="").update(end=Chain.End.ENDED)
            changes.report_gradually(campaign.pk, numbers, machine_chains.CHAINS_A_SECOND)
        refresh(campaign)
        access.log(campaign, user, "drop_system", system=system.name)


def require_open(campaign: Campaign) -> None:
    if campaign.closed:
        raise Refused("The campaign is closed. Clone it to compare more.")


@needs_lock
def refresh(campaign: Campaign) -> None:
    machine_chains.refresh(campaign)
    lifecycle.reprice(campaign)
    if machine_chains.chains(campaign).filter(end="").exists():
        states.reopen(campaign)
