from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.contrib.auth.models import User

from acquisition.accounts import revocation


class Command(changepassword.Command):
    help = "Set a researcher's password. If it replaces one, their sessions, API tokens and team invitations end."

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("username", help="the researcher's user name")

    def handle(self, *args: Any, **options: Any) -> str:
        before = User.objects.filter(username=options["username"]).first()
        said = super().handle(*args, **options, database="default")
        ended = revocation.end_credentials(before) if before and before.has_usable_password() else ""
        return f"{said}. {ended}".strip()
