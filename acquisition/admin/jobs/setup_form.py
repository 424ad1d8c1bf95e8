"""A job's set-up page is one form, so that no button drops what was entered elsewhere on it."""

from django import forms
from django.core.exceptions import ValidationError

from acquisition.accounts import access
from acquisition.admin import pages
from acquisition.admin.forms import report
from acquisition.admin.jobs.forms import DrawForm, SettingsForm
from acquisition.admin.setup.forms import FileForm, PayForm, StudyForm, TextsForm
from acquisition.models import Job
from acquisition.studies import lifecycle


class _TextsForm(TextsForm):
    def add_prefix(self, field_name: str) -> str:
        """The price of a kind of task has the same name as its instructions."""
        return f"text-{field_name}" if field_name in self.study.kinds else field_name


_EDITS: dict[str, type[StudyForm]] = {"settings": SettingsForm, "pay": PayForm, "texts": _TextsForm}


class Parts:
    """The page sends all its parts, and its button as `press`."""

    def __init__(self, request: pages.Request, job: Job) -> None:
        self.job, self.user, post = job, request.user, request.POST
        self.pressed = post.get("press")
        editable = access.allows(job, access.EDITOR)
        self.edits = {
            name: form(post if self.pressed else None, job, editable=editable) for name, form in _EDITS.items()
        }
        self.draw = DrawForm(
            post if self.pressed == "draw" else None,
            request.user,
            initial={"campaign": job.drawn_from},
            use_required_attribute=False,
        )
        self.uploads = {"pairs": self._upload(request, "pairs"), "gold": self._upload(request, "gold")}

    def _upload(self, request: pages.Request, name: str) -> forms.Form:
        """On the page, the two files need two names."""
        prefix = "gold" if name == "gold" else None
        sent = self.pressed == name or (f"{prefix}-file" if prefix else "file") in request.FILES
        data, files = (request.POST, request.FILES) if sent else (None, None)
        return FileForm(data, files, prefix=prefix, auto_id=f"{name}_%s", use_required_attribute=False)

    def all(self) -> dict[str, forms.Form]:
        return {**self.edits, "draw": self.draw, **self.uploads}

    def are_valid(self) -> bool:
        return not any(form.errors for form in self.all().values())

    def save_edits(self) -> bool:
        """All or none. Says whether there were any; a refusal goes to its field."""
        sent = [form for form in self.edits.values() if form.is_bound and form.edits()]
        if not sent:
            return False
        try:
            self.job = lifecycle.update(self.job, {k: v for form in sent for k, v in form.values().items()}, self.user)
        except ValidationError as error:
            names = getattr(error, "error_dict", {}).keys()
            report(
                next((form for form in self.edits.values() if form.is_bound and names & form.fields.keys()), sent[0]),
                error,
            )
        return True
