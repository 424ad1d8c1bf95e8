import gettext
import io
import shutil

import pytest

from acquisition.simulation.visitor import Visitor
from hits.texts.languages import TRANSLATED
from tests.support import catalogues, needs
from tests.support.campaigns import Person, make_campaign
from tests.support.jobs import make_job

REMEDY = "run `python -m tests.support.catalogues`, translate what is new, and run it again"


def messages(compiled):
    return {key: text for key, text in gettext.GNUTranslations(io.BytesIO(compiled))._catalog.items() if key}


@pytest.mark.parametrize("app", catalogues.APPS)
def test_every_string_that_a_worker_reads_is_translated_and_compiled(app, tmp_path):
    if not shutil.which("xgettext"):
        needs.missing("gettext", "apt-get install gettext")
    template = catalogues.extract(app, tmp_path)
    for language in TRANSLATED - {"en"}:
        path = catalogues.catalogue(app, language)
        catalogues.run("msgcmp", "--no-fuzzy-matching", path, template)
        compiled = catalogues.run("msgfmt", "--check-format", "-o", "-", path)
        assert messages(path.with_suffix(".mo").read_bytes()) == messages(compiled), REMEDY
        assert "\n#: " not in path.read_text("utf-8"), "file locations make every edit a change of the catalogue"


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("de-AT", ["wissenschaftliche Studie", "Überspringen", "leichtere Wörter", "Bitte schreiben", "Satzpaar"]),
        ("es", ["estudio de investigación", "Omitir", "palabras más fáciles", "Escriba una oración", "este par"]),
        ("fr", ["research study", "Skip", "easier words", "Please write a sentence", "Rate this pair"]),
    ],
)
def test_pages_instructions_and_errors_are_in_the_studys_language_or_else_in_english(language, expected):
    campaign = make_campaign(preset="pilot", language=language, task="simplification")
    visitor = Visitor(campaign.worker_url)
    seen = visitor.page.markup + visitor.send(consent="yes").markup + visitor.send(text="").markup
    seen += Person(make_job(language=language)).page.markup
    assert [text for text in expected if text not in seen] == []
