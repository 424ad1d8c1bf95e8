"""The translations of what workers read. `python -m tests.support.catalogues [NEW_LANGUAGE]` updates and compiles them.

Django's makemessages cannot do this: the templates lie outside their app, and the taxonomy is translated at run time.
"""

import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import django
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[2]
APPS = ("hits", "acquisition")
KEYWORDS = ["gettext_lazy", "gettext_noop", "ngettext_lazy:1,2", "pgettext:1c,2", "pgettext_lazy:1c,2"]
WORKERS_READ = ("models/consent", "*/instructions", "jobs/kinds/*", "studies/questions")
PLAIN = ["--no-location", "--width=120"]


def run(*command):
    result = subprocess.run(command, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout


def catalogue(app, language):
    return ROOT / app / "locale" / language / "LC_MESSAGES" / "django.po"


def _sources(app):
    if app == "hits":
        yield from (templatize(path.read_text("utf-8")) for path in sorted(ROOT.glob("templates/hits/**/*.html")))
        yield from (path.read_text("utf-8") for path in sorted(ROOT.glob("hits/**/*.py")))
    else:
        paths = (path for pattern in WORKERS_READ for path in sorted(ROOT.glob(f"acquisition/{pattern}.py")))
        yield from (path.read_text("utf-8") for path in paths)
        tasks = import_module("acquisition.models.taxonomy").TASKS.values()  # only once Django is set up
        yield "\n".join(f"gettext({text!r})" for task in tasks for text in (task.goal, *task.example))


def extract(app, folder):
    """Writes the app's worker-facing strings to a template file in the folder, and returns its path."""
    files = []
    for number, source in enumerate(_sources(app)):
        files.append(folder / f"{app}{number}.py")
        files[-1].write_text(source, "utf-8")
    template = folder / f"{app}.pot"
    run("xgettext", "--from-code=UTF-8", *PLAIN, *(f"--keyword={name}" for name in KEYWORDS), "-o", template, *files)
    return template


def update(new_languages):
    with tempfile.TemporaryDirectory() as folder:
        for app in APPS:
            template = extract(app, Path(folder))
            for language in new_languages:
                if not (path := catalogue(app, language)).exists():
                    path.parent.mkdir(parents=True, exist_ok=True)
                    run("msginit", "--no-translator", f"--locale={language}.UTF-8", "-i", template, "-o", path)
            for path in ROOT.glob(f"{app}/locale/*/LC_MESSAGES/django.po"):
                run("msgmerge", "--quiet", "--update", "--backup=none", *PLAIN, path, template)
                run("msgattrib", "--no-obsolete", *PLAIN, "-o", path, path)
                run("msgfmt", "--check-format", "-o", path.with_suffix(".mo"), path)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    update(sys.argv[1:])
