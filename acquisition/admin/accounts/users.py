"""The list of researchers, for superusers. Rights to a study come from its team, so Django's groups are hidden."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest, HttpResponse
from unfold.admin import ModelAdmin
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from acquisition.accounts import revocation
from acquisition.admin.posts.edits import EditsOnly
from acquisition.admin.sign_in_form import SignInForm

admin.site.login_form = SignInForm
admin.site.login_template = "workbench/accounts/sign_in.html"
admin.site.unregister([Group, User])


class ResearcherForm(EditsOnly, UserChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password"].help_text = '<a href="../password/" class="underline">Set a new password</a>'


@admin.register(User)
class ResearcherAdmin(UserAdmin, ModelAdmin):
    form = ResearcherForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    list_display = ("username", "email", "is_active", "is_superuser", "last_login")
    list_filter = ()
    filter_horizontal = ()
    fieldsets = (
        (None, {"fields": ("username", "password", "first_name", "last_name", "email")}),
        ("Access", {"fields": ("is_active", "is_superuser")}),
    )
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2")}),)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        """Nobody locks themselves out, so the site keeps a superuser."""
        return ("is_active", "is_superuser") if obj == request.user else ()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """An account is made inactive instead, which ends its sessions and tokens and keeps its studies."""
        return False

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> HttpResponse:
        before = self.get_object(request, id)
        response = super().user_change_password(request, id, form_url)
        # A first password, for a name that `retold token` made, takes nothing away.
        if before and before.has_usable_password() and User.objects.get(pk=before.pk).password != before.password:
            messages.info(request, revocation.end_credentials(before))
        return response

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().change_view(request, object_id, *args, **kwargs)
        # Not in `save_model`, which runs in a transaction: this takes each study's lock in turn.
        if request.method == "POST" and (user := self.get_object(request, object_id)) and not user.is_active:
            messages.info(request, revocation.deactivate(user))
        return response

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = True  # what Django's admin asks of anyone who signs in
        if change:
            obj.save(update_fields=["is_staff", *(form.edits().keys() - {"password"})])
        else:
            super().save_model(request, obj, form, change)
