"""The page of questions and the comment, by keyboard on a phone's width."""

import pytest

from hits.models import Questionnaire
from tests.acquisition.recruiting.people import arrival_url, recruited_campaign
from tests.support.axe import assert_accessible

pytestmark = pytest.mark.django_db(transaction=True)


def test_enter_in_a_box_of_text_loses_nothing(new_page, live_server, settings):
    settings.BASE_URL = live_server.url
    questions = [{"name": "first_language", "admit": ["English"]}, {"name": "age_band"}]
    questions.append({"name": "work", "text": "What is your work?", "when": "before"})
    study = recruited_campaign(1, questions=questions, recruiter={"decline_url": f"{live_server.url}/back?cc={{code}}"})
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto(arrival_url(study, "p1"))
    page.get_by_role("checkbox").check()
    page.get_by_role("button", name="Start").click()
    page.get_by_label("What is your first language?").select_option("Welsh")
    page.get_by_label("Prefer not to say", exact=True).check()
    page.get_by_label("What is your work?").press_sequentially("y\nn")
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("Would you like to tell the researchers anything?").press_sequentially("A\nB")
    page.get_by_role("button", name="Send the comment").click()
    page.get_by_text("Your comment is saved").wait_for()
    assert_accessible(page)

    sheet = Questionnaire.objects.get()
    assert sheet.answers == {"first_language": "Welsh", "age_band": "Prefer not to say", "work": "y\nn"}
    assert sheet.comment == "A\nB"
