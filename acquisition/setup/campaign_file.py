"""A campaign as one JSON file. Its settings are those of REST, checked by the same serializer."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import StreamingHttpResponse
from rest_framework import serializers

import scoring
from acquisition import downloads
from acquisition.campaigns import gold as campaign_gold
from acquisition.campaigns import payloads, sources
from acquisition.machines import systems
from acquisition.models import Campaign, Chain
from acquisition.models.campaign import MEANING
from acquisition.reading import MAX_BYTES, ReadError, limits
from acquisition.setup import clones, machine_settings
from acquisition.setup.serializers import CampaignSerializer, StrictSerializer
from hits.kinds import check_form
from hits.texts import text
from hits.trust import gold

FORMAT, VERSION = "retold-campaign", 1
_ERRORS_SHOWN = 5


class _Settings(CampaignSerializer):
    slug = serializers.SlugField(max_length=60, required=False)  # it may be taken: the copy is then numbered

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """A file that is older than a setting describes a campaign that did without it."""
        former = {name: setting.was for name, setting in Campaign.settings().items() if setting.was is not None}
        return former | super().validate(attrs)


def _exact(**options: Any) -> serializers.CharField:
    return serializers.CharField(trim_whitespace=False, allow_blank=True, **options)


class _Source(StrictSerializer):
    text = _exact()
    ref = _exact(default="")
    columns = serializers.DictField(child=_exact(), default=dict)
    twin = serializers.BooleanField(default=False)  # it repeats another source on purpose
    split = serializers.ChoiceField(Chain.Split.values, allow_blank=True, default="")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if reason := sources.unusable(attrs["text"]):
            raise serializers.ValidationError({"text": reason})
        text.validate_storable("".join(attrs["columns"]))
        return {"source": attrs.pop("text"), "extra": attrs.pop("columns"), **attrs}


class _Gold(StrictSerializer):
    kind = serializers.ChoiceField(campaign_gold.JUDGING)
    text_a = serializers.CharField()
    text_b = serializers.CharField(allow_blank=True, default="")
    answer = serializers.ChoiceField(list(check_form.ANSWERS))
    explanation = serializers.CharField(allow_blank=True, default="")
    columns = serializers.DictField(child=_exact(), default=dict)  # its context

    def validate(self, attrs: dict[str, Any]) -> gold.Unit:
        if bool(attrs["text_b"]) != (attrs["kind"] == MEANING):
            raise serializers.ValidationError({"text_b": "Equivalence needs this text, and grammaticality has none."})
        if attrs["answer"] == "ungrammatical" and attrs["kind"] != MEANING:
            raise serializers.ValidationError({"answer": "A grammaticality unit has the answer yes or no."})
        payload = payloads.gold(attrs["kind"], attrs["text_a"], attrs["text_b"])
        if attrs["columns"]:  # the launch sorts them by who sees them
            text.validate_storable("".join(attrs["columns"]))
            payload["pair_context"] = [list(column) for column in attrs["columns"].items()]
        return gold.Unit(attrs["kind"], payload, dict(check_form.ANSWERS[attrs["answer"]]), attrs["explanation"])


class _Members(serializers.ListField):
    def run_child_validation(self, data: list[Any]) -> list[Any]:
        """Stops at the last error that will be shown: a million of them would take minutes."""
        found, errors = [], {}
        for position, item in enumerate(data):
            try:
                found.append(self.child.run_validation(item))
            except serializers.ValidationError as error:
                errors[str(position)] = error.detail
                if len(errors) == _ERRORS_SHOWN:
                    break
        if errors:
            raise serializers.ValidationError(errors)
        return found


class _File(StrictSerializer):
    format = serializers.CharField()
    version = serializers.IntegerField()
    settings = _Settings()
    sources = _Members(child=_Source(), default=list)
    gold = _Members(child=_Gold(), default=list)
    writers = _Members(child=machine_settings.WriterSettings(), default=list, max_length=systems.MOST)
    candidates = _Members(child=machine_settings.Uploaded(), default=list)

    def validate_sources(self, found: list[dict[str, Any]]) -> list[dict[str, Any]]:
        first: dict[tuple[str, str], int] = {}
        keys = sources.Keys()
        for position, source in enumerate(found):
            identity = scoring.identity_key(source["source"])
            if not source["twin"] and (earlier := first.setdefault((identity, source["ref"]), position)) != position:
                raise serializers.ValidationError({str(position): f"Duplicate of sources.{earlier}."})
            source["key"] = keys.free(identity)
        return found


def save(campaign: Campaign, *, most_sources: int | None = None) -> Iterator[bytes]:
    """The file in pieces, with a line for each source and gold unit so that it compares well."""
    plan, shown = clones.blueprint(campaign), _Settings(campaign)
    settings = {name: value for name, value in shown.data.items() if not shown.fields[name].read_only}
    settings |= {name: plan.values[name] for name in ("question_column", "question_id_column")}
    unused = {name for name in campaign.unused_settings() if settings[name] == getattr(campaign, name)}
    settings = {name: value for name, value in settings.items() if name not in unused}
    head = json.dumps({"format": FORMAT, "version": VERSION, "settings": settings}, ensure_ascii=False, indent=1)
    yield head.removesuffix("\n}").encode()
    chains = islice(plan.sources, most_sources)
    yield from _member("sources", map(_source_row, chains))
    yield from _member("gold", map(_gold_row, plan.gold))
    if campaign.has_machines and most_sources is None:  # a sample is for a rehearsal, which must call no endpoint
        yield from _member("writers", (machine_settings.WriterSettings(values).data for values in plan.writers))
        yield from _member("candidates", plan.candidates)
    yield b"\n}\n"


def download(campaign: Campaign) -> StreamingHttpResponse:
    return downloads.download(save(campaign), f"{campaign.slug}-campaign.json")


def _source_row(chain: dict[str, Any]) -> dict[str, Any]:
    row = {"text": chain["source"], "ref": chain["ref"], "columns": chain["extra"]}
    row |= {"split": chain["split"]} if chain["split"] else {}
    return row | {"twin": True} if "-" in chain["key"] else row


def _gold_row(unit: gold.Unit) -> dict[str, Any]:
    columns = payloads.columns_of(unit.payload)
    return {
        "kind": unit.kind,
        "text_a": unit.payload["a"],
        "text_b": unit.payload.get("b", ""),
        "answer": check_form.word(unit.expected),
        "explanation": unit.explanation,
    } | ({"columns": columns} if columns else {})


def _member(name: str, items: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    yield f',\n "{name}": ['.encode()
    for position, item in enumerate(items):
        yield f"{',' if position else ''}\n  {json.dumps(item, ensure_ascii=False)}".encode()
    yield b"\n ]"


def load(file: IO[bytes], user: User | None, *, name: str = "", slug: str = "") -> Campaign:
    """A new draft from the file, or a ReadError that names what is wrong in it."""
    checked = _File(data=_parse(file))
    if not checked.is_valid():
        raise ReadError(_explain(checked.errors))
    found = checked.validated_data
    try:
        plan = clones.Blueprint(
            found["settings"], found["sources"], found["gold"], found["writers"], found["candidates"]
        )
        return clones.build(plan, user, name=name, slug=slug)
    except ValidationError as error:
        if "slug" in error.message_dict:
            raise  # the caller's own choice, not the file's
        of_systems = any(name.startswith(("writers", "candidates")) for name in error.message_dict)
        raise ReadError(_explain(error.message_dict if of_systems else {"settings": error.message_dict})) from error


def _parse(file: IO[bytes]) -> dict[str, Any]:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ReadError(f"The file is over {MAX_BYTES // 2**20} MB. Take sources out, and import them afterwards.")
    remedy = "Use a file from “Save to a file”."
    limits.check_json(content.decode("latin-1"))  # Only its ASCII marks are counted.
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ReadError(f"This is not valid JSON. {remedy}", getattr(error, "lineno", None)) from error
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ReadError(f"This is not a campaign file. {remedy}")
    if data.get("version") != VERSION:
        raise ReadError(f"This Retold reads campaign files of version {VERSION}, and this is another. Upgrade Retold.")
    for name, most in (("sources", limits.ROWS), ("gold", gold.MOST_UNITS), ("candidates", limits.ROWS)):
        limits.check(len(data[name]) if isinstance(data.get(name), list) else 0, most, f"entries under “{name}”")
    return data


def _explain(errors: Any) -> str:
    return " ".join(islice(_flatten(errors, ()), _ERRORS_SHOWN))


def _flatten(errors: Any, path: tuple[str, ...]) -> Iterator[str]:
    if isinstance(errors, dict):
        for key, inner in errors.items():
            yield from _flatten(inner, path if key == "non_field_errors" else (*path, str(key)))
    elif isinstance(errors, list):
        for inner in errors:
            yield from _flatten(inner, path)
    else:
        yield f"{'.'.join(path)}: {errors}".encode(errors="replace").decode()
