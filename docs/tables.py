"""Rewrites the manual's lists of settings and of export formats from the source's own. `make docs` runs it."""

import json
import os
import re
from pathlib import Path

import django

PAGES = [Path(__file__).with_name(name) for name in ("settings.md", "exports.md")]
MOST_CHOICES = 6  # more are left to the page that the setting links to


def _default(model, name):
    value = getattr(model(), name)
    if value in (None, "", [], {}):
        return ""
    return json.dumps(value) if isinstance(value, bool) else f"`{value}`" if isinstance(value, str) else str(value)


def _linked(name, row):
    return f"[`{name}`]({row.see})" if row.see else f"`{name}`"


def _setting(model, setting):
    field = getattr(getattr(model, setting.name), "field", None)
    default = _default(model, setting.name)
    parts = [setting.help]
    if field and field.verbose_name != setting.name.replace("_", " "):
        parts.insert(0, f"{field.verbose_name[0].upper()}{field.verbose_name[1:]}.")
    if field and 0 < len(field.flatchoices) <= MOST_CHOICES:
        choices = (f"`{value}` ({label})".replace("[", r"\[") for value, label in field.flatchoices)
        parts.append(f"One of {', '.join(choices)}.")
    if setting.job_kind:
        parts.append(f"For {setting.job_kind} jobs only.")
    name = _linked(setting.name, setting) + r"\*" * setting.frozen + (f" ({default})" if default else "")
    return f"- {name}: {' '.join(filter(None, parts))}"


def _settings(model, settings):
    return "\n".join(_setting(model, setting) for setting in settings)


def tables():
    from acquisition.models import Campaign, Job  # these need `django.setup`
    from acquisition.release.formats import FORMATS

    shared = [name for name in Job.settings() if name in Campaign.settings()]
    own = [setting for name, setting in Job.settings().items() if name not in shared]
    differ = {name: _default(Job, name) for name in shared if _default(Job, name) != _default(Campaign, name)}
    also = (f"`{name}` (by default {differ[name]})" if name in differ else f"`{name}`" for name in shared)
    formats = (f"- {_linked(each.file, each)} (`--format {each.short}`): {each.holds}" for each in FORMATS.values())
    return {
        "campaign settings": _settings(Campaign, Campaign.settings().values()),
        "job settings": f"{_settings(Job, own)}\n\nIt also has {', '.join(also)}.",
        "formats": "\n".join(formats),
    }


def rewritten(page):
    made = tables()
    return re.sub(
        r"(<!-- table: ([\w ]+) -->\n).*?(?=<!-- end -->)",
        lambda found: f"{found[1]}\n{made[found[2]]}\n\n",
        page.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # these touch nobody's data
    django.setup()
    for path in PAGES:
        path.write_text(rewritten(path), encoding="utf-8")
