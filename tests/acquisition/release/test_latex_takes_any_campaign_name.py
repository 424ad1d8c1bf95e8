import pytest

from tests.acquisition.release.releases import files_of
from tests.support.campaigns import make_campaign

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize(
    ("name", "called"),
    [("中文改写", "bridges"), ("Bridges 🌉", "bridges"), ("Mosty są", "bridges"), ("Brücken, año 2", "Brücken, año 2")],
)
def test_a_name_that_plain_latex_cannot_set_gives_way_to_the_slug(name, called):
    files = files_of(make_campaign(name=name, slug="bridges", launch=False))
    assert f"We collected ``{called}''" in files["paper/methods.tex"]
    assert f"We collected “{name}”" in files["README.md"]
