"""The floor's views. Its pages carry the same marks as Retold's, so one driver serves both."""

import uuid

from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.urls import path
from django.utils.html import format_html

from benchmarks.floor.models import Answer, Item

_TASK = """<main data-page="paraphrase"><p data-text="input">{}</p>
<form id="task" method="post" action="/answer/{}/">
<input type="hidden" name="csrfmiddlewaretoken" value="{}"><input name="text"></form></main>"""


def join(request: HttpRequest) -> HttpResponse:
    login(request, User.objects.create_user(uuid.uuid4().hex))
    return HttpResponseRedirect("/task/")


@login_required
def task(request: HttpRequest) -> HttpResponse:
    with transaction.atomic():
        item = Item.objects.select_for_update(skip_locked=True).filter(claimed=False).order_by("id").first()
        if item is None:
            return HttpResponse('<main data-page="done"></main>')
        Item.objects.filter(pk=item.pk).update(claimed=True)
    return HttpResponse(format_html(_TASK, item.text, item.pk, get_token(request)))


@login_required
def answer(request: HttpRequest, item: int) -> HttpResponse:
    Answer.objects.create(item_id=item, worker_id=request.user.pk, text=request.POST["text"])
    return HttpResponseRedirect("/task/")


urlpatterns = [
    path("healthz", lambda request: HttpResponse("ok")),
    path("join/", join),
    path("task/", task),
    path("answer/<int:item>/", answer),
]
