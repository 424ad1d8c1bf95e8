"""The questions that a study asks its workers: the ready ones, and the rules for a researcher's own."""

import difflib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, cast

from babel import Locale
from django.core.exceptions import ValidationError
from django.utils import translation
from django.utils.translation import gettext as _
from rest_framework import serializers

from acquisition.models import Study
from hits.models import Questionnaire, Recruiter
from hits.texts.languages import page_language
from hits.work.questions import Question

MOST_QUESTIONS, MOST_CHOICES = 20, 300
READY = {"first_language": "First language", "country": "Country", "age_band": "Age band"}
_AGES = ("18–24", "25–34", "35–44", "45–54", "55–64", "65+")
_NO_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}  # unions, and codes for testing
_FURTHER_LANGUAGES = {"bho", "ceb", "fil", "yue"}  # widely spoken, but with no two-letter code


def ready(study: Study, name: str) -> Question:
    """In the language of the workers' pages."""
    names = Locale(page_language(study))
    with translation.override(page_language(study)):
        if name == "first_language":
            known = (
                names.languages[code]
                for code in map(str, names.languages)
                if len(code) == 2 or code in _FURTHER_LANGUAGES
            )
            text, choices = _("What is your first language?"), [*_sorted(known), _("Another language")]
        elif name == "country":
            codes = (code for code in map(str, names.territories) if code.isalpha() and code not in _NO_COUNTRIES)
            text, choices = _("In which country do you live?"), _sorted(names.territories[code] for code in codes)
        else:
            text, choices = _("How old are you?"), list(_AGES)
        choices.append(_("Prefer not to say"))
    return {"name": name, "text": text, "when": "before", "choices": choices, "required": True}


def _sorted(names: Iterable[str]) -> list[str]:
    return sorted(set(names), key=lambda name: unicodedata.normalize("NFD", name.casefold()))


def _lines() -> serializers.ListField:
    line = serializers.RegexField(r"\A[^\r\n]*\Z", max_length=200, error_messages={"invalid": "Use one line for each."})
    return serializers.ListField(child=line, required=False, max_length=MOST_CHOICES)


class _Shape(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        bad_name = {"invalid": "Use up to 40 letters, digits, - and _."}
        return {
            "name": serializers.RegexField(r"\A[A-Za-z0-9_-]{1,40}\Z", error_messages=bad_name),
            "text": serializers.CharField(max_length=500),
            "when": serializers.ChoiceField(
                ["before", "after"], error_messages={"invalid_choice": "Use before or after."}
            ),
            "choices": _lines(),
            "required": serializers.BooleanField(required=False),
            "admit": _lines(),
        }


def checked(study: Study, given: object) -> Question:
    """A ready one needs only its name. Raises ValidationError, by the question's own fields."""
    if not isinstance(given, dict):
        raise ValidationError({"name": "A question is an object with a name, a text, and when it is asked."})
    if "text" not in given and isinstance(given.get("name"), str) and given["name"] in READY:
        given = {**ready(study, given["name"]), **given}
    shape = _Shape(data={"when": "before"} | {key: value for key, value in given.items() if value is not None})
    if unknown := given.keys() - shape.fields.keys():
        raise ValidationError({"name": f"There is no field {min(map(ascii, unknown))}. Use {', '.join(shape.fields)}."})
    if not shape.is_valid():
        raise ValidationError({name: next(_messages(errors)) for name, errors in shape.errors.items()})
    question = cast(Question, dict(shape.validated_data))
    choices, admit = question.get("choices", []), question.get("admit", [])
    if len(set(choices)) < len(choices):
        raise ValidationError({"choices": "Give each choice once."})
    if strange := [answer for answer in admit if answer not in choices]:
        hint = "".join(f" Did you mean “{near}”?" for near in difflib.get_close_matches(strange[0], choices, n=1))
        raise ValidationError({"admit": f"“{strange[0]}” is not one of the choices.{hint}"})
    if admit and question["when"] != "before":
        raise ValidationError({"admit": "Only a question before the work can screen people out."})
    return question


def _messages(errors: Any) -> Iterator[str]:
    for each in errors.values() if isinstance(errors, Mapping) else errors:
        yield from [str(each)] if isinstance(each, str) else _messages(each)


def check(study: Study, before: list[Question]) -> None:
    """Put `study.questions` in their stored form. Raises ValidationError."""
    if not isinstance(study.questions, list) or len(study.questions) > MOST_QUESTIONS:
        raise ValidationError({"questions": f"Give a list of at most {MOST_QUESTIONS} questions."})
    found: dict[str, Question] = {}
    for number, given in enumerate(study.questions, 1):
        try:
            question = checked(study, given)
        except ValidationError as error:
            faults = [f"Question {number}, {name}: {said[0]}" for name, said in error.message_dict.items()]
            raise ValidationError({"questions": faults}) from None
        if found.setdefault(question["name"], question) is not question:
            raise ValidationError({"questions": f"Two questions are named {question['name']}."})
    study.questions = list(found.values())
    if study.pk and study.questions != before:
        _keep_meaning(study, {question["name"]: question for question in before})
        _require_pay(study, before)


def _keep_meaning(study: Study, before: dict[str, Question]) -> None:
    """An answer must never come to stand under another question than the one that was asked."""
    sheets = list(Questionnaire.objects.filter(worker__pool=study.pk).values_list("answers", flat=True))
    for question in study.questions:
        name, choices = question["name"], question.get("choices", [])
        if not (given := {sheet[name] for sheet in sheets if sheet.get(name)}):
            continue
        old = before.get(name)
        is_same = old and (old["text"], bool(old.get("choices"))) == (question["text"], bool(choices))
        if not is_same or (choices and not given.issubset(choices)):
            fault = f"People have answered {name}, so its text and their choices must stay. Add one with another name."
            raise ValidationError({"questions": fault})


def _require_pay(study: Study, before: list[Question]) -> None:
    published = Recruiter.objects.filter(pool=study.pk, screen_out_code="").exclude(status__in=["", "UNPUBLISHED"])
    was, now = (any(question.get("admit") for question in asked) for asked in (before, study.questions))
    if now and not was and published.exists():
        fault = "The study on Prolific was published with no screen-out code, so it could not pay those screened out."
        raise ValidationError({"questions": fault})
