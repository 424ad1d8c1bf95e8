from tests.support.campaigns import make_campaign

LOOK_AWAY_AND_BACK = """() => {
  for (const value of [true, false]) {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }
}"""


def test_a_look_at_an_older_tab_does_not_undo_what_was_typed_in_a_newer_one(join):
    campaign = make_campaign(preset="pilot")
    older = join(campaign)
    older.fill("#text", "The old")
    newer = older.context.new_page()
    newer.goto(campaign.worker_url)
    newer.fill("#text", "Quite new words")
    older.wait_for_function("() => document.getElementById('meter').value === 100", timeout=5000)
    older.evaluate(LOOK_AWAY_AND_BACK)
    newer.reload()
    assert older.input_value("#text") == newer.input_value("#text") == "Quite new words"
