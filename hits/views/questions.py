"""The page of questions, which comes before the first task or before the end page."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _

from hits.models import Pool, Worker
from hits.texts import text
from hits.views import pages
from hits.work import questions
from hits.work.questions import Question, When

PREFIX = "q_"
MOST_BUTTONS = 10  # more choices go in a list that drops down


class TextField(forms.CharField):
    """A line break counts as one character, as it does in the browser."""

    def __init__(self, **options: Any) -> None:
        too_long = _("That was far too long to be saved. Please keep it to %(limit)d characters.")
        super().__init__(
            max_length=text.LONGEST,
            validators=[text.validate_storable],
            error_messages={"max_length": too_long % {"limit": text.LONGEST}},
            widget=forms.Textarea({"rows": 3, "dir": "auto"}),
            **options,
        )

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class QuestionsForm(forms.Form):
    def __init__(self, asked: Sequence[Question], data: QueryDict | None = None) -> None:
        super().__init__(data)
        for question in asked:
            self.fields[PREFIX + question["name"]] = field = _field(question)
            field.error_messages["required"] = _("Please answer this question.")
            field.error_messages["invalid_choice"] = _("Please choose one of the answers.")

    def answers(self) -> dict[str, str]:
        return {name.removeprefix(PREFIX): answer for name, answer in self.cleaned_data.items()}


def _field(question: Question) -> forms.Field:
    """One that screens must be answered."""
    options: dict[str, Any] = {"label": question["text"]}
    options["required"] = bool(question.get("required") or question.get("admit"))
    choices = [(choice, choice) for choice in question.get("choices", ())]
    if not choices:
        return TextField(**options)
    if len(choices) > MOST_BUTTONS:
        return forms.ChoiceField(choices=[("", ""), *choices], **options)
    return forms.ChoiceField(choices=choices, widget=forms.RadioSelect, **options)


def show(
    request: HttpRequest, pool: Pool, worker: Worker, when: When, form: QuestionsForm | None = None, **context: Any
) -> HttpResponse:
    form = form or QuestionsForm(questions.unanswered(pool, worker, when))
    return pages.show(request, pool, worker, "questions", when=when, form=form, **context)


def receive(request: HttpRequest, pool: Pool, worker: Worker) -> HttpResponse:
    """A page that is sent again finds nothing left to answer."""
    when: When = "before" if worker.questions_due else "after"
    names = [name for name in request.POST if name.startswith(PREFIX)]
    asked = questions.unanswered(pool, worker, when)
    is_this_page = request.POST.get("questions") == when or any(PREFIX + each["name"] in names for each in asked)
    if is_this_page and (when == "before" or worker.done):
        form = QuestionsForm(asked, request.POST)
        if not form.is_valid():
            return show(request, pool, worker, when, form)
        questions.answer(worker, when, form.answers())
    return pages.to_work(pool)


def is_sent(request: HttpRequest) -> bool:
    return any(name == "questions" or name.startswith(PREFIX) for name in request.POST)
