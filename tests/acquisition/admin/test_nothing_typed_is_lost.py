import re
from decimal import Decimal

import pytest
from django.contrib.auth.models import User
from django.test import Client

from acquisition.accounts.sign_in import MOST_ATTEMPTS
from acquisition.models import Campaign
from acquisition.studies import lifecycle
from tests.acquisition.admin.form_table import DOLLAR, C, campaign, draft, german_draft, running
from tests.acquisition.admin.forms_by_hand import Tab
from tests.acquisition.setup.helpers import GOLD, file
from tests.support.campaigns import researcher
from tests.support.researchers import share_session, signed_in

pytestmark = pytest.mark.django_db
PASSWORD = "a long enough phrase"
TEXT = 'Two lines,\nwith "quotes" & <b>markup</b>.'


def test_saving_the_fee_keeps_a_budget_that_was_cut_meanwhile():
    running()
    tab = Tab(signed_in(), C + "pay/")
    lifecycle.update(campaign(), {"budget": 50 * DOLLAR}, None)
    tab.press("Save", {"fee": "0.2"})
    assert (campaign().budget, campaign().fee) == (50 * DOLLAR, Decimal("0.2"))


def test_two_edits_of_one_field_are_shown_and_the_second_save_decides():
    running()
    tab = Tab(signed_in(), C + "pay/")
    lifecycle.update(campaign(), {"budget": 50 * DOLLAR}, None)
    shown = tab.press("Save", {"budget": "600"}).text
    assert "changed this to “50.00”" in shown and campaign().budget == 50 * DOLLAR
    Tab(tab.client, tab.address, shown).press("Save")
    assert campaign().budget == 600 * DOLLAR


def test_an_old_page_of_a_researchers_account_does_not_let_them_back_in():
    leaver, client = researcher("leaver"), Client()
    client.force_login(User.objects.create_superuser("root"))
    tab = Tab(client, f"/admin/auth/user/{leaver.pk}/change/")
    User.objects.filter(pk=leaver.pk).update(is_active=False)
    (form,) = [form for form in tab.forms if "email" in form.names]
    client.post(tab.address, {name: "".join(text) for name, text in form.values.items()} | {"first_name": "L"})
    leaver.refresh_from_db()
    assert (leaver.first_name, leaver.is_active) == ("L", False)


@pytest.mark.parametrize("page", ["pay/", "setup/gold-and-pay/"])
@pytest.mark.parametrize(
    "name, typed, said",
    [
        ("budget", "1,000", "could mark thousands or decimals"),
        ("budget", "1.000,50", "could mark thousands or decimals"),
        ("fee", "33", "for 33%, write 0.33."),
        ("fee", "33,3", "for 33.3%, write 0.333."),
        ("fee", "20 %", "not a percentage"),
        ("fee", "NaN", "Enter a number"),
    ],
)
def test_a_number_that_could_be_misread_is_refused_with_the_remedy(page, name, typed, said):
    running()
    assert said in Tab(signed_in(), C + page).press("Save", {name: typed}).text
    assert (campaign().budget, campaign().fee) == (500 * DOLLAR, 0)


def test_a_browser_passes_a_decimal_comma_on(transactional_db, live_server, page):
    running()
    share_session(signed_in(), page, live_server)
    for address in ("setup/settings/", "recruiting/", "pay/"):
        page.goto(live_server.url + C + address)
        assert page.locator("input[type=number]").count() == 0
    page.get_by_label("Budget").clear()
    page.get_by_label("Budget").press_sequentially("50,00")
    page.keyboard.press("Enter")
    page.wait_for_selector("text=Saved.")
    assert campaign().budget == 50 * DOLLAR


@pytest.mark.parametrize("button", ["Upload gold", "Save", "Save and continue"])
def test_prices_and_a_gold_file_are_both_taken_whichever_is_pressed(button):
    draft()
    Tab(signed_in(), C + "setup/gold-and-pay/").press(button, {"budget": "77", "file": file(GOLD)})
    assert (campaign().budget, campaign().hits.count()) == (77 * DOLLAR, 4)


def test_prices_outlive_a_bad_gold_file_and_turning_gold_off():
    german_draft()
    Tab(signed_in(), C + "setup/gold-and-pay/").press("Upload gold", {"budget": "77", "file": file("nonsense")})
    Tab(signed_in(), C + "setup/gold-and-pay/").press("Run without gold", {"fee": "0,25"})
    assert (campaign().budget, campaign().fee, campaign().uses_gold) == (77 * DOLLAR, Decimal("0.25"), False)


def test_a_clone_has_the_settings_that_were_on_the_page():
    draft()
    Tab(signed_in(), C + "setup/settings/").press("Clone", {"rounds": 2})
    assert list(Campaign.objects.values_list("rounds", flat=True)) == [2, 2]


def sign_in(client, password=PASSWORD):
    return Tab(client, "/admin/login/").press("Log in arrow_forward", {"username": "researcher", "password": password})


@pytest.fixture
def editing():
    """The instructions are open, with CSRF checked as it is in earnest, and the sign-in has ended."""
    draft()
    user, client = researcher(), Client(enforce_csrf_checks=True)
    user.set_password(PASSWORD)
    user.save()
    client.force_login(user)
    tab = Tab(client, C + "setup/instructions/")
    del client.cookies["sessionid"]
    return tab


def test_instructions_outlive_an_ended_sign_in_and_a_wrong_password(editing):
    asked = Tab(editing.client, editing.address, editing.press("Save and continue", {"consent": TEXT}).text)
    refused = asked.press("Sign in and send it", {"resuming-password": "a wrong one"}).text
    assert campaign().texts["consent"] != TEXT and "a wrong one" not in refused
    done = Tab(editing.client, editing.address, refused).press("Sign in and send it", {"resuming-password": PASSWORD})
    assert (done.url, campaign().texts["consent"]) == (C + "setup/launch/", TEXT)


def test_instructions_outlive_signing_in_again_in_another_tab(editing):
    sign_in(editing.client)
    asked = editing.press("Save and preview", {"consent": TEXT})
    assert campaign().texts["consent"] != TEXT
    Tab(editing.client, editing.address, asked.text).press("Send it")
    assert campaign().texts["consent"] == TEXT


def test_a_form_without_a_stamp_is_not_carried(editing):
    sign_in(editing.client)
    refused = editing.press("Save and preview", {"consent": TEXT, "stamp": "made up"})
    assert refused.status_code == 403 and "<form" not in refused.text


def test_the_limit_on_guesses_holds_there_and_a_new_password_lifts_it(editing):
    asked = Tab(editing.client, editing.address, editing.press("Save and preview").text)
    for _ in range(MOST_ATTEMPTS):
        asked.press("Sign in and send it", {"resuming-password": "a wrong one"})
    assert "too many wrong passwords" in sign_in(editing.client).text
    root = Client()
    root.force_login(User.objects.create_superuser("root"))
    new = {"password1": "another long phrase", "password2": "another long phrase"}
    root.post(f"/admin/auth/user/{researcher().pk}/password/", new)
    assert sign_in(editing.client, new["password1"]).status_code == 302


def test_a_file_is_asked_for_again_after_an_ended_sign_in(editing):
    sign_in(editing.client)
    tab = Tab(editing.client, C + "setup/gold-and-pay/")
    del tab.client.cookies["sessionid"]
    asked = tab.press("Upload gold", {"file": file(GOLD, "units.csv")}).text
    assert re.search(r"Choose\s+<bdi>units.csv</bdi>\s+again", asked)
    Tab(tab.client, tab.address, asked).press(
        "Sign in and send it", {"resuming-password": PASSWORD, "file": file(GOLD)}
    )
    assert campaign().hits.count() == 4
