"""The alignment editor and its form on a page of their own, under a strict content security policy."""

import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

from django.http import QueryDict
from django.template import Context, Engine

from hits.kinds.alignment_form import AlignmentForm

ROOT = Path(__file__).resolve().parents[2]
PAGE = """<!doctype html><html lang="en" dir="{{ direction }}"><meta charset="utf-8"><title>Align</title>
<meta name="viewport" content="width=device-width"><link rel="stylesheet" href="/theme.css">
<main data-worker="{{ worker }}" data-done="0"><h1>Align</h1>
<form id="task" method="post"><input type="hidden" name="task" value="{{ lease }}">
{% for error in form.alignment.errors %}<p role="alert">{{ error }}</p>{% endfor %}
{% include "hits/alignment_editor.html" %}
<button>Send</button> <button name="skip" value="1" formnovalidate>Skip</button></form></main>"""
THEME = """:root { color-scheme: light dark;
--bg: light-dark(#f6f5f1, #14171c); --card: light-dark(#fff, #1e232b); --ink: light-dark(#1c2027, #e9ebef);
--muted: light-dark(#5a6270, #a4adba); --line: light-dark(#dcdad3, #363d49);
--accent: light-dark(#2456c4, #8fb2ff); --good: green; --bad: red }
body { background: var(--bg); color: var(--ink); font: 16px/1.5 sans-serif; margin: 0 .75rem }"""


@contextmanager
def editor_page(payload):
    """Yields the page's state: change `payload`, `worker`, `lease`, `direction` or `refusal`; read `url`, `answers`."""
    state = SimpleNamespace(payload=payload, worker=1, lease=1, direction="ltr", refusal=None, answers=[])
    libraries = {name: f"django.templatetags.{name}" for name in ("i18n", "static")}
    template = Engine(dirs=[ROOT / "templates"], libraries=libraries).from_string(PAGE)

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args):
            super().__init__(*args, directory=ROOT / "hits")

        def log_message(self, *args):
            pass

        def reply(self, body, kind="text/html"):
            self.send_response(200)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Security-Policy", "default-src 'self'")
            self.end_headers()
            self.wfile.write(body.encode())

        def show(self, form):
            self.reply(template.render(Context({**vars(state), "form": form})))

        def do_GET(self):
            if self.path == "/":
                self.show(AlignmentForm(None, payload=state.payload))
            elif self.path == "/theme.css":
                self.reply(THEME, "text/css")
            else:
                super().do_GET()

        def do_POST(self):
            data = QueryDict(self.rfile.read(int(self.headers["Content-Length"])))
            form = AlignmentForm(data, payload=state.payload)
            if state.refusal:
                form.add_error("alignment", state.refusal)
            if "skip" in data or form.is_valid():
                state.answers.append("skipped" if "skip" in data else form.answer())
                self.reply("Thank you")
            else:
                self.show(form)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        state.url = f"http://127.0.0.1:{server.server_port}/"
        try:
            yield state
        finally:
            server.shutdown()
