"""A page's forms, filled in and sent as a browser without JavaScript would."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin


@dataclass
class Form:
    action: str
    origin: str = ""
    values: dict = field(default_factory=dict)
    names: set = field(default_factory=set)
    buttons: list = field(default_factory=list)


class Tab(HTMLParser):
    """A page that stays open, however much changes behind it."""

    def __init__(self, client, address, markup=None):
        super().__init__()
        self.client, self.address, self.forms = client, address, []
        self._form = self._text = self._select = None
        if markup is None:
            response = client.get(address)
            assert response.status_code == 200, (address, response.status_code)
            markup = response.text
        self.markup = markup
        self.feed(markup.replace("\r\n", "\n"))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, form = given.get("name"), self._form
        if tag == "form" and given.get("method") == "post":
            self._form = Form(urljoin(self.address, given.get("action") or ""))
            self.forms.append(self._form)
        elif form is None or "disabled" in given:
            return
        elif tag == "button" and given.get("type") != "button":
            self._text = []
            form.buttons.append((self._text, {name: given.get("value", "")} if name else {}))
        elif tag == "option" and self._select:
            if "selected" in given or self._select not in form.values:
                self._text = [given["value"]] if "value" in given else []
                form.values[self._select], self._text = self._text, None if "value" in given else self._text
        elif name:
            form.names.add(name)
            form.origin = given.get("data-origin", form.origin)
            self._add(tag, name, given)

    def _add(self, tag, name, given):
        if tag == "select":
            self._select = name
        elif tag == "textarea":
            self._form.values[name] = self._text = []
        elif given.get("type") in ("checkbox", "radio"):
            if "checked" in given:
                self._form.values[name] = [given.get("value", "on")]
        elif given.get("type") != "file":
            self._form.values[name] = [given.get("value") or ""]

    def handle_data(self, data):
        if self._text is not None:
            self._text.append(data)

    def handle_endtag(self, tag):
        if tag in ("button", "textarea", "option"):
            self._text = None
        elif tag == "form":
            self._form = None

    def find(self, label):
        """The last form that has this button, and what the button adds."""
        found = [(form, adds) for form in self.forms for text, adds in form.buttons if _words(text) == label]
        assert found, f"no {label!r} among {[_words(text) for form in self.forms for text, _ in form.buttons]}"
        return found[-1]

    def press(self, label, entered=None, **options):
        form, adds = self.find(label)
        entered = entered or {}
        assert entered.keys() <= form.names, f"the form has only {sorted(form.names)}"
        values = {name: "".join(text).removeprefix("\n").replace("\n", "\r\n") for name, text in form.values.items()}
        sent = {name: value for name, value in (values | entered | adds).items() if value is not None}
        for value in sent.values():
            if hasattr(value, "seek"):
                value.seek(0)
        return self.client.post(form.action, sent, headers={"Referer": self.address}, **options)


def _words(text):
    return " ".join("".join(text).split())
