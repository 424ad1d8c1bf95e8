"""The team tab of campaigns and jobs, and the page that an invitation link opens."""

from typing import Any

from django import forms
from django.contrib import admin, auth, messages
from django.contrib.auth.forms import UserCreationForm
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from acquisition.accounts import access, teams
from acquisition.admin import pages
from acquisition.admin.posts import once
from acquisition.models import Member, Study
from acquisition.studies import lifecycle
from hits.errors import Refused


def _posted(request: pages.Request, name: str, field: forms.Field) -> Any:
    try:
        return field.clean(request.POST.get(name))
    except ValidationError as error:
        raise Refused(f"{name.capitalize()}: {error.messages[0]}") from error


def _role(request: pages.Request, roles: Any) -> str:
    return _posted(request, "role", forms.ChoiceField(choices=[(role, role) for role in roles]))


def team(request: pages.Request, study: Study) -> HttpResponse:
    link = None
    if "invite" in request.POST:
        link = teams.invite(study, _role(request, teams.INVITED_ROLES), request.user)[1]
        once.shows_secret(request, "A link is shown only once: if you did not copy it, withdraw it and make another.")
    elif request.method == "POST":
        messages.success(request, _change(request, study))
        return redirect(pages.url(study, "team") if teams.members(study).filter(user=request.user).exists() else "home")
    owner = access.allows(study, access.OWNER)
    return pages.show(
        request,
        "workbench/setup/team.html",
        "Team",
        study,
        "team",
        members=teams.members(study),
        invitations=teams.invitations(study) if owner else [],
        owner=owner,
        roles=Member.Role.values,
        invited_roles=teams.INVITED_ROLES,
        days=teams.VALID_FOR.days,
        link=link,
    )


def _change(request: pages.Request, study: Study) -> str:
    if "withdraw" in request.POST:
        teams.withdraw(study, _posted(request, "withdraw", forms.IntegerField()), request.user)
        return "The invitation is withdrawn."
    username = _posted(request, "username", forms.CharField(max_length=150))
    if "remove" in request.POST:
        return f"{username} has left the team. {teams.remove(study, username, request.user)}".strip()
    role, stopped = _role(request, Member.Role.values), ""
    if "add" in request.POST:
        teams.add(study, username, role, request.user)
    else:
        stopped = teams.change_role(study, username, role, request.user)[1]
    return f"{username} now has the role of {role}. {stopped}".strip()


@never_cache
def invitation(request: pages.Request, secret: str) -> HttpResponse:
    """Open to anyone who has the link. Only a POST uses it up, so a mail scanner cannot."""
    found = teams.find_invitation(secret)
    study = lifecycle.of_pool(found.pool_id) if found else None
    signed_in, error = request.user.is_authenticated, ""
    form: Any = None if signed_in else UserCreationForm(request.POST if request.method == "POST" else None)
    if found and study and request.method == "POST" and (signed_in or form.is_valid()):
        user = request.user if signed_in else form.save(commit=False)
        try:
            teams.accept(found, user)
        except Refused as refusal:
            error = str(refusal)
        else:
            if not signed_in:
                auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            return redirect(pages.url(study))
    if form:
        form.fields["password1"].help_text = "At least 8 characters, and not a common password."
    context = {"title": "Invitation", "invitation": found, "form": form, "error": error if found else teams.GONE}
    status = 200 if found else 404
    return render(request, "workbench/setup/invitation.html", admin.site.each_context(request) | context, status=status)
