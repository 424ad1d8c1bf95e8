"""A browser without JavaScript, inside this process."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.test import Client

from acquisition.simulation.pages import Page, parse
from hits.views import entry, pages


class Visitor:
    page: Page

    def __init__(self, url: str, *, secret: str = "", simulated: bool = False) -> None:
        environ: dict[str, Any] = {entry.SIMULATED: True} if simulated else {}
        self.client = Client(headers={"host": "localhost"}, **environ)
        if secret:
            self.client.cookies[pages.COOKIE] = secret
        self.open(url)

    def open(self, url: str) -> Page:
        path = urlsplit(url)._replace(scheme="", netloc="").geturl()
        return self._show(self.client.get(path, secure=self._secure))

    def send(self, page: Page | None = None, /, **fields: str) -> Page:
        """Post the form of the current page, or of an older one as the Back button would."""
        page = page or self.page
        return self._show(self.client.post(page.action, page.hidden | fields, secure=self._secure))

    @property
    def _secure(self) -> bool:
        return settings.BASE_URL.startswith("https:")

    def _show(self, response: Any) -> Page:
        if response.status_code in (302, 303):
            return self.open(response["Location"])
        self.status, self.page = response.status_code, parse(response.content.decode())
        return self.page
