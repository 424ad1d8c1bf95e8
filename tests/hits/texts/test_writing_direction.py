import pytest

from tests.support.campaigns import Person, make_campaign


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("language", "direction"),
    [("ar-EG", "rtl"), ("arz", "rtl"), ("pa-Arab", "rtl"), ("ur-Latn", "ltr"), ("sd-deva-IN", "ltr"), ("pa", "ltr")],
)
def test_a_script_in_the_language_code_decides_the_direction(language, direction):
    page = Person(make_campaign(preset="pilot", language=language)).page
    assert f'data-text="input" translate="no" lang="{language}" dir="{direction}"' in page.markup
