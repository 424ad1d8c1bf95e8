"""A researcher's signed-in client, and the same session in a browser."""

from django.test import Client

from acquisition.background import errands
from acquisition.models import Member
from tests.support.campaigns import researcher


def signed_in(study=None, role=None, *, name=None):
    """The owner of the test's studies, or a colleague who is given this role in `study`."""
    user = researcher(name or role or "researcher")
    if role:
        Member.objects.create(pool_id=study.pk, user=user, role=role)
    client = Client(headers={"host": "localhost"})
    client.force_login(user)
    return client


def open_and_wait(client, address):
    """The page's text, once any count that opening it asked for has been done."""
    page = client.get(address).text
    while errands.run_next():
        pass
    return page


def share_session(client, page, server):
    page.context.add_cookies([{"name": c.key, "value": c.value, "url": server.url} for c in client.cookies.values()])
