"""The tab that says who is told of a study's events, and what was sent."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from acquisition.accounts import access
from acquisition.admin import pages
from acquisition.admin.forms import report
from acquisition.admin.posts import once
from acquisition.models import Study
from acquisition.notifications import deliveries, mail, webhooks
from hits.errors import Refused
from hits.texts.text import validate_storable

SHOWN = 50


class WebhookForm(forms.Form):
    url = forms.CharField(
        label="Address",
        max_length=webhooks.LONGEST_URL,
        validators=[validate_storable],
        widget=forms.URLInput,
        help_text="Such as https://example.org/retold. It must be public, unless the site lists it.",
    )


def notifications(request: pages.Request, study: Study) -> HttpResponse:
    form, secret = WebhookForm(request.POST if request.method == "POST" else None), None
    try:
        if form.is_valid():
            secret = webhooks.add(study, form.cleaned_data["url"], request.user)[1]
            once.shows_secret(request, "A secret is shown only once: if you missed it, delete the webhook and add it.")
    except ValidationError as error:
        report(form, error)
    except Refused as refusal:
        form.add_error("url", str(refusal))
    return pages.show(
        request,
        "workbench/notifications.html",
        "Notifications",
        study,
        "notifications",
        form=WebhookForm() if secret else form,
        secret=secret,
        sends_mail=settings.SENDS_MAIL,
        readers=list(mail.readers(study.pk)),
        webhooks=study.webhooks.order_by("id"),
        events=study.events.order_by("-id")[:SHOWN],
        deliveries=deliveries.of(study).order_by("-id")[:SHOWN],
        shown=SHOWN,
    )


@require_POST
def send_test(request: pages.Request, study: Study, pk: int | None = None) -> HttpResponse:
    delivery = deliveries.send_test(study, request.user, pk)
    messages.success(request, f"A test is on its way to {delivery.to}. Reload in a few seconds to see how it went.")
    return redirect(pages.url(study, "notifications"))


@require_POST
def take_over(request: pages.Request, study: Study, pk: int) -> HttpResponse:
    webhook = webhooks.take_over(study, pk, request.user)
    messages.success(request, f"The webhook to {webhook.host} is now kept by {webhook.keeper}.")
    return redirect(pages.url(study, "notifications"))


@require_POST
def delete(request: pages.Request, study: Study, pk: int) -> HttpResponse:
    webhooks.delete(study, pk, request.user)
    messages.success(request, "The webhook is deleted.")
    return redirect(pages.url(study, "notifications"))


urlpatterns = [
    pages.study_path("notifications/", notifications, "notifications"),
    pages.study_path("notifications/test-mail/", send_test, "test_mail", write=access.VIEWER),
    pages.study_path("webhooks/<int:pk>/test/", send_test, "test_webhook", read=access.EDITOR),
    pages.study_path("webhooks/<int:pk>/take-over/", take_over, "take_over_webhook", read=access.EDITOR),
    pages.study_path("webhooks/<int:pk>/delete/", delete, "delete_webhook", read=access.EDITOR),
]
