import time

from tests.hits.in_browser.working import catch_up, click, consent, kind, press, stop_asking_again
from tests.support.campaigns import Person, expire_leases, make_campaign, sentence

TYPED = "Half a thought"


def stored(page):
    return str(page.evaluate("Object.values(localStorage)"))


def test_text_survives_a_reload_a_closed_tab_and_a_network_error(join):
    campaign = make_campaign(preset="pilot")
    page = join(campaign)
    page.fill("#text", TYPED)
    page.reload()
    assert page.input_value("#text") == TYPED
    context = page.context
    page.close()
    page = context.new_page()
    page.goto(campaign.worker_url)
    assert page.input_value("#text") == TYPED
    page.route("**/work/**", lambda route: route.abort(), times=1)
    page.click("#task .primary")
    page.wait_for_function("() => location.protocol === 'chrome-error:'")
    page.goto(campaign.worker_url)
    assert page.input_value("#text") == TYPED and campaign.workers.get().done == 0


def test_stored_text_is_forgotten_and_not_offered_for_the_same_input_again(join):
    page = join(make_campaign(preset="pilot"))
    stop_asking_again(page)
    page.fill("#text", TYPED)
    click(page)
    catch_up(page)
    press(page, "n", "Enter")  # nothing survives, so the round is retried
    catch_up(page)
    assert (page.text_content("#input"), page.input_value("#text")) == (sentence(0), "")
    assert TYPED not in stored(page)


def test_skipped_text_is_forgotten(join):
    page = join(make_campaign(2, preset="pilot"))
    page.fill("#text", TYPED)
    click(page, "[name=skip]")
    assert page.input_value("#text") == "" and TYPED not in stored(page)


def test_after_an_expired_lease_text_waits_for_its_own_input_and_lands_on_no_other(join):
    campaign = make_campaign(2, preset="pilot", paraphrases_per_input=1)
    page = join(campaign)
    first = page.text_content("#input")
    page.fill("#text", TYPED)
    expire_leases(campaign)
    others = [Person(campaign), Person(campaign)]
    next(other for other in others if other.page.texts["input"] != first).send(skip="1")
    page.reload()
    assert kind(page) == "wait" and not page.query_selector("#asks-again")
    assert page.text_content(".notice blockquote") == TYPED
    click(page)
    assert page.text_content("#input") != first and page.input_value("#text") == ""
    assert page.text_content(".notice blockquote") == TYPED
    page.fill("#text", "Other work")
    expire_leases(campaign, reap=False)
    click(page)
    expire_leases(campaign)
    page.reload()
    click(page)
    assert (page.text_content("#input"), page.input_value("#text")) == (first, TYPED)


def test_changes_made_after_an_error_survive_a_reload(join):
    page = join(make_campaign(preset="pilot"))
    page.fill("#text", sentence(0))
    click(page)
    page.fill("#text", TYPED)
    page.reload()
    assert page.input_value("#text") == TYPED


def test_the_next_person_at_the_computer_does_not_get_the_text(join):
    campaign = make_campaign(preset="pilot", paraphrases_per_input=2)
    page = join(campaign)
    page.fill("#text", TYPED)
    page.context.clear_cookies()
    page.goto(campaign.worker_url)
    consent(page)
    assert (page.text_content("#input"), page.input_value("#text")) == (sentence(0), "")


def test_a_draft_expires_after_three_days(join):
    page = join(make_campaign(preset="pilot"))
    page.fill("#text", TYPED)
    page.clock.set_fixed_time(time.time() + 3.1 * 24 * 3600)
    page.reload()
    assert page.input_value("#text") == "" and TYPED not in stored(page)


def test_the_page_works_when_the_browser_refuses_storage(join):
    campaign = make_campaign(preset="pilot")
    page = join(campaign)
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error('refused') } })")
    page.reload()
    page.keyboard.type(TYPED)
    click(page)
    assert campaign.assignments.get(state="submitted").signals["typed"] == len(TYPED)
