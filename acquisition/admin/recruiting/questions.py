"""The questions for workers with their answers, the form for one question, and workers' comments."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect

from acquisition.admin import pages
from acquisition.admin.forms import saved
from acquisition.admin.posts.edits import EditsOnly
from acquisition.models import Study
from acquisition.recruiting import answers, ways_in
from acquisition.studies import lifecycle, questions
from hits.errors import Refused
from hits.work.questions import Question, screens

MOST_SHOWN = 8  # answers to one question
_LISTS = ("choices", "admit")


class QuestionForm(EditsOnly, forms.Form):
    text = forms.CharField(label="Question", max_length=500, widget=forms.Textarea({"rows": 2, "dir": "auto"}))
    name = forms.CharField(max_length=40, help_text="For downloads, such as years_of_english. Workers do not see it.")
    when = forms.ChoiceField(label="Asked", choices=[("before", "Before the work"), ("after", "After the work")])
    choices = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 6, "dir": "auto"}),
        help_text="One a line. With none, people type an answer, which no release holds.",
    )
    admit = forms.CharField(
        label="Let in only those who choose",
        required=False,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
        help_text="Some of the choices, one a line. Everyone else is screened out. Empty lets all in.",
    )
    required = forms.BooleanField(label="It must be answered", required=False)


def _as_shown(question: Question) -> dict[str, Any]:
    values: dict[str, Any] = dict(question)
    return values | {name: "\n".join(values.get(name, [])) for name in _LISTS}


def _as_stored(study: Study, shown: dict[str, Any]) -> Question:
    lists = {name: [line for line in shown[name].splitlines() if line.strip()] for name in _LISTS}
    given = {name: value for name, value in (shown | lists).items() if value}
    return questions.checked(study, given | {"text": shown["text"].replace("\r\n", "\n")})


def edit(request: pages.Request, study: Study, name: str = "") -> HttpResponse:
    old = next((question for question in study.questions if question["name"] == name), None)
    if name and old is None:
        if request.method == "POST":
            raise Refused("That question has been removed or renamed since you opened the page.")
        raise Http404
    shown = _as_shown(old) if old else {"when": "before"}
    form = QuestionForm(request.POST or None, initial=shown)

    def save(values: dict[str, Any]) -> Study:
        new = _as_stored(study, shown | form.edits() if old else values)
        asked = [new if each is old else each for each in study.questions] if old else [*study.questions, new]
        return lifecycle.update(study, {"questions": asked}, request.user)

    if saved(form, save):
        messages.success(request, "Saved.")
        return redirect(pages.url(study, "questions"))
    title = "Edit the question" if old else "A question of your own"
    return pages.show(request, "workbench/recruiting/question.html", title, study, "questions", form=form)


def overview(request: pages.Request, study: Study) -> HttpResponse:
    names = [question["name"] for question in study.questions]
    if request.method == "POST":
        lifecycle.update(study, {"questions": _changed(study, names, request)}, request.user)
        return redirect(request.path)
    tallies = answers.tallies(study)
    return pages.show(
        request,
        "workbench/recruiting/questions.html",
        "Questions and comments",
        study,
        "questions",
        asked=[
            (question, tallies[name].total(), tallies[name].most_common(MOST_SHOWN), len(tallies[name]) > MOST_SHOWN)
            for name, question in zip(names, study.questions, strict=True)
        ],
        ready=[(name, label) for name, label in questions.READY.items() if name not in names],
        screens=screens(study),
        screened_out=study.workers.filter(screened_out=True).count(),
        recruiter=ways_in.recruiter_of(study),
        page=Paginator(answers.comments(study).order_by("-id"), 50).get_page(request.GET.get("page")),
    )


def _changed(study: Study, names: list[str], request: HttpRequest) -> list[Question]:
    """A button names its question, so one that has been overtaken by another change does nothing."""
    add, remove, up = (request.POST.get(button) for button in ("add", "remove", "up"))
    asked = [question for question in study.questions if question["name"] != remove]
    if add and add in questions.READY and add not in names:
        asked.append(questions.ready(study, add))
    elif up and up in names[1:] and not remove:
        asked.insert(names.index(up) - 1, asked.pop(names.index(up)))
    return asked


def file(request: HttpRequest, study: Study) -> StreamingHttpResponse:
    return answers.file(study)
