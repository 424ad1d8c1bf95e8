from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandError

from acquisition.accounts import api_tokens
from acquisition.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Print a new API token, creating the researcher if needed. `retold changepassword` lets them sign in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the researcher's user name")

    def handle(self, name: str, **options: Any) -> None:
        user = User.objects.filter(username=name).first()
        if user is None:
            user = User(username=name, is_staff=True)
            user.set_unusable_password()
            user.full_clean()
            user.save()
            if others := User.objects.exclude(pk=user.pk).count():
                self.stderr.write(
                    f"There was no researcher {name}, so this token is of a new one. It sees no study of the "
                    f"other {others:,}: for yours, give the name that you sign in with."
                )
        if not user.is_active:
            raise CommandError(f"{name} is inactive, so a token would not work. A superuser can change that.")
        self.stdout.write(api_tokens.issue(user, "retold token"))
