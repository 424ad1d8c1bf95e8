"""An expert's check of a paraphrase, with the four faults of Negri et al. (2012), section 5.2."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hits.kinds.forms import YesNoForm

FAULTS = {
    "wrong_synonym": _("Wrong synonym"),
    "changed_meaning": _("Changed meaning"),
    "ill_formed": _("Ill-formed"),
    "missing_information": _("Missing information"),
}


class AuditForm(YesNoForm):
    fault = forms.ChoiceField(
        required=False,
        choices=list(FAULTS.items()),
        error_messages={"invalid_choice": _("Please choose a fault from the list.")},
    )

    def clean(self) -> Any:
        if self.cleaned_data.get("answer") and self.cleaned_data.get("fault"):
            raise forms.ValidationError(_("You answered yes but named a fault. Please change one of the two."))
