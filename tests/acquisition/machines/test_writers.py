import json
import time
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from acquisition.background import errands
from acquisition.campaigns import machine_chains, sources
from acquisition.machines import calls, replies
from acquisition.models.machines import System
from acquisition.reading import read_sources
from acquisition.steering import chains
from acquisition.studies import lifecycle
from tests.acquisition.machines import helpers as h
from tests.support.campaigns import add_sources, api_client, assert_verified, make_campaign
from tests.support.chat import JSON, completion, error, tagged
from tests.support.crowd import sentence
from tests.support.researchers import signed_in

GOOD = "Lorries still use the bridge of 1850."


def one_text(chat, **values):
    """A running campaign, whose writer owes one text."""
    make_campaign(1, preset="pilot", rounds=1)
    return h.add_writer(chat, **values)


def texts():
    return list(machine_chains.sentences(h.study()).order_by("id").values_list("text", flat=True))


def outcomes(writer):
    return list(writer.outputs.order_by("id").values_list("outcome", flat=True))


def warnings():
    return [each["detail"] for each in api_client().get(h.API + "report/").json()["warnings"]]


def change(writer, **values):
    return api_client().patch(f"{h.API}writers/{writer.pk}/", values, format="json")


def slow(request):
    time.sleep(1.3)
    return completion("This comes too late.")


@pytest.mark.parametrize(
    ("reply", "said", "wait"),
    [
        (error(429, "Slow down.", Retry_After="90"), "429", 90),
        (error(429, retry_after_ms="40000"), "429", 40),
        (error(503, Retry_After="soon"), "503", 8),
        (slow, "within 1 seconds", 8),
        (None, "connection broke", 8),
        ((200, {"Content-Type": "text/html"}, "<p>A login page"), "not a chat completion", 8),
        ((200, JSON, '{"choices": []}'), "not a chat completion", 8),
    ],
)
def test_a_passing_failure_is_waited_out(chat, reply, said, wait):
    writer = one_text(chat, timeout_seconds=1 if reply is slow else 60)
    System.objects.update(failures=3)  # our own wait is then 8 seconds
    began = timezone.now()
    chat.script += [reply, tagged(GOOD)]
    h.background()
    assert len(chat.requests) == 1 and texts() == [] and said in warnings()[0]
    assert began <= System.objects.get().retry_at - timedelta(seconds=wait) <= timezone.now()
    System.objects.update(retry_at=timezone.now())
    h.background()
    assert (texts(), outcomes(writer), warnings()) == ([GOOD], ["failed", "written"], [])
    assert_verified()


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (error(429, "You exceeded your current quota.", "insufficient_quota"), "credit is used up"),
        (error(401, f"Incorrect API key provided: {h.KEY[:12]}***"), "Check the key"),
        (error(403, f"{h.KEY} may not."), "[key] may not"),
        (error(400, "Unsupported parameter: 'max_tokens'."), "Unsupported parameter"),
    ],
)
def test_what_waiting_cannot_cure_stops_the_writer_and_nobody_else(chat, reply, said):
    writer = one_text(chat)
    chat.script += [reply, tagged(GOOD)]
    h.work_alone(h.study())
    assert (h.study().state, h.study().chains.get().end, len(chat.requests)) == ("running", "finished", 1)
    assert said in warnings()[0] and h.KEY[:12] not in warnings()[0]
    assert "has stopped" in signed_in().get(h.ADMIN).text and "machine writer" in signed_in().get("/admin/").text
    assert h.study().events.filter(kind="failing").count() == 1
    assert change(writer).json()["halted"] is False
    h.work_alone(h.study())
    assert (texts(), h.study().state) == ([GOOD], "finished")


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (completion("Lorries still use the", "length"), "cut_off"),
        (completion("<think>The user wants"), "cut_off"),
        (completion(None), "empty"),
        (completion("<think>Hm.</think>\n "), "empty"),
        (completion(None, refusal="I will not."), "refused"),
        (completion("", "content_filter"), "refused"),
        (completion("I'm sorry, but I can't help with that."), "refused"),
        (error(400, "The request exceeds the available context size."), "refused"),
        (tagged(sentence(0).upper()), "invalid"),
        (tagged("1. One way.\n2. Another way."), "invalid"),
    ],
)
def test_an_unusable_reply_is_asked_again(chat, reply, outcome):
    writer = one_text(chat)
    chat.script += [
        reply,
        completion(f'<think>Let me "see".</think>\n\nHere is a paraphrase:\n<paraphrase>{GOOD}</paraphrase>'),
    ]
    h.background()
    assert (texts(), outcomes(writer)) == ([GOOD], [outcome, "written"])
    assert ("was sent back" in chat.requests[1]["messages"][0]["content"]) == (outcome == "invalid")


def test_three_unusable_replies_give_a_paraphrase_up_and_the_chain_goes_on(chat):
    make_campaign(1, preset="pilot", rounds=2, paraphrases_per_input=2, validate="end")
    h.add_writer(chat, seed=7)
    chat.script += [completion("")] * 3
    h.background()
    assert list(machine_chains.sentences(h.study()).order_by("id").values_list("round", "advanced")) == [
        (1, True),
        (2, False),
        (2, False),
    ]
    assert len({request["seed"] for request in chat.requests}) == len(chat.requests) == 6
    assert_verified()


def test_a_dead_endpoint_ties_up_no_money_and_dropping_it_finishes_the_campaign(chat):
    make_campaign(3, preset="pilot", rounds=1, prices=h.PRICES, budget=3 * 80_000 + 30_000)
    writer = h.add_writer(chat)
    chat.script += [error(503, Retry_After="600")]
    h.work_alone(h.study())
    assert (len(h.rows("corpus.jsonl")), h.study().state, h.study().earmarked) == (3, "running", 0)
    assert [api_client().delete(f"{h.API}writers/{writer.pk}/").status_code for _ in "12"] == [204, 409]
    h.background()
    assert (h.study().state, h.study().systems.get().sealed_key) == ("finished", "")
    left = api_client().get(h.API + "report/").json()["warnings"]
    assert [each["code"] for each in left] == ["to_do"]  # the worker is still to be paid
    assert change(writer).status_code == 409
    assert_verified()


def test_the_cap_bounds_the_calls_even_when_several_are_made_at_once(chat):
    make_campaign(5, preset="pilot", rounds=1)
    writer = h.add_writer(chat, max_calls=3, parallel=4)
    h.background()
    assert len(chat.requests) == len(texts()) == 3 and "3 calls that it may" in warnings()[0]
    change(writer, max_calls=5)
    h.background()
    assert len(chat.requests) == len(texts()) == 5 and not warnings()


def test_a_process_that_was_presumed_dead_doubles_nothing(chat):
    writer = one_text(chat)
    h.work.drain()
    late = calls.begin(h.study(), writer.pk)
    h.background()
    calls.finish(h.study(), late, replies.Reply(GOOD))
    h.background()
    assert (texts(), outcomes(writer), h.study().systems.get().calls) == (chat.given, ["lost", "written"], 2)


def test_a_writer_gets_what_a_person_is_shown_and_passes_the_same_checks(chat, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "operators-own")
    monkeypatch.setenv("OPENAI_ORG_ID", "operators-own")
    shown = {"context_columns": ["intent"], "judge_columns": ["answer"], "slots": "rasa", "taboo_words": 1}
    campaign = make_campaign([], preset="pilot", launch=False, rounds=2, validate="end", min_words=0, **shown)
    found = read_sources(b"text,intent,answer\nbook a flight to [Rome](city),travel,SECRET\n", name="a.csv")
    sources.add(campaign, sources.screen(campaign, found.rows), None)
    writer = h.add_writer(chat, api_key="", prompt="Reword it for {intent}.", top_p=0.9)
    chat.script += map(completion, ["a flight to Milan", "one flight to Rome", "flights to Rome now", "fly me to Rome"])
    lifecycle.launch(campaign, None)
    h.background()
    assert texts() == ["one flight to Rome", "fly me to Rome"]
    assert outcomes(writer) == ["invalid", "written", "invalid", "written"]
    prompt, text = (message["content"] for message in chat.requests[2]["messages"])
    assert text == "one flight to Rome" and prompt.startswith("Reword it for travel.")
    assert all(part in prompt for part in ("intent: travel", "“Rome”", "“flight”"))
    assert "SECRET" not in json.dumps(chat.requests) and "operators-own" not in json.dumps(chat.headers)
    assert "Authorization" not in chat.headers[0]
    last = h.rows()[-1]
    assert last["slots"] == [{"name": "city", "value": "Rome", "start": 10, "end": 14}]
    assert last["prompt"] == chat.requests[3]["messages"][0]["content"]
    assert json.loads(last["settings"]) == {
        name: value for name, value in chat.requests[3].items() if name != "messages"
    }
    assert_verified()


def test_a_writer_follows_pauses_new_sources_new_rounds_and_the_close(chat):
    lifecycle.pause(make_campaign(1, preset="pilot", rounds=1), None)
    h.add_writer(chat)
    h.background()
    assert not chat.requests
    lifecycle.resume(h.study(), None)
    h.work_alone(h.study())
    chains.add_round(h.study(), None, number=2)
    add_sources(h.study(), [sentence(1), sentence(2)])
    chains.end(h.study(), h.study().chains.latest("id"), None)
    h.background()
    assert sorted((row["source"], row["round"]) for row in h.rows() if row["system"]) == [
        (sentence(0), 1),
        (sentence(0), 2),
        (sentence(1), 1),
    ]
    lifecycle.close(h.study(), None)
    assert not machine_chains.chains(h.study()).filter(end="") and "pending" not in {row["status"] for row in h.rows()}
    assert api_client().post(h.API + "writers/", {"name": "x", "base_url": chat.url, "model": "m"}).status_code == 409
    assert_verified()


def test_try_it_shows_three_outputs_and_stores_none(chat):
    make_campaign(2, preset="pilot", launch=False)
    writer, api = h.add_writer(chat), api_client()
    assert [api.post(f"{h.API}writers/{writer.pk}/try/").status_code for _ in "12"] == [202, 202]
    while errands.run_next():
        pass
    shown = api.get(f"{h.API}writers/{writer.pk}/").json()
    assert [output["text"] for output in shown["trial"]["outputs"]] == chat.given and shown["calls"] == 3
    prompt = chat.requests[0]["messages"][0]["content"]
    assert h.study().texts["paraphrase"].replace("> ", "") in prompt and "do not answer it" in prompt
    assert chat.given[2] in signed_in().get(f"{h.ADMIN}machines/{writer.pk}/").text and not writer.outputs.exists()


@pytest.mark.parametrize(
    "values",
    [
        {"base_url": "ftp://models.example/v1"},
        {"base_url": "https://models.example/v1?key=1"},
        {"base_url": "https://me:pw@models.example/v1"},
        {"api_key": "two words"},
        {"name": "people"},
        {"temperature": 3},
        {"top_p": "nan"},
        {"model": ""},
        {"n": 2},
        {"extra_body": {"n": 2}},
        {"extra_body": {"max_completion_tokens": 10**6}},
        {"extra_body": {"stop": "\0"}},
        {"extra_body": ["reasoning_effort"]},
    ],
)
def test_bad_settings_are_refused_by_name(chat, values):
    make_campaign(1, launch=False)
    answer = api_client().post(
        h.API + "writers/", {"name": "x", "base_url": chat.url, "model": "m"} | values, format="json"
    )
    assert (answer.status_code, answer.json().keys(), h.study().has_machines) == (400, values.keys(), False)


def test_an_unlisted_private_address_is_not_called_and_a_key_stays_with_its_host(chat, settings):
    writer = one_text(chat)
    assert "api_key" in change(writer, base_url="https://models.example/v1").json()
    settings.OUTBOUND_ALLOW = set()
    h.background()
    assert not chat.requests and "RETOLD_OUTBOUND_ALLOW" in warnings()[0]


PARTS = ["<think>", "</think>", "<paraphrase>", "</paraphrase>", "\n", " ", "word", "bridge", "\0"]


@given(st.lists(st.sampled_from(PARTS)), st.booleans())
def test_whatever_is_written_is_one_line_with_no_thought_in_it(parts, in_tag):
    found = replies.read(replies.Reply("".join(parts), "stop"), {"input": "bridge"}, tagged=in_tag)
    assert bool(found.fault) != (found.outcome == "written")
    if not found.fault:
        assert "think>" not in found.text and found.text.isprintable() and found.text != "bridge"
        assert not (in_tag and "paraphrase>" in found.text)
