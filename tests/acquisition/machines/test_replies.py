"""What is taken from a reply, and how each kind of server is understood."""

import json

import pytest

from acquisition.machines import replies
from acquisition.models.machines import System
from tests.acquisition.machines import helpers as h
from tests.acquisition.machines.test_writers import GOOD, change, one_text, outcomes, texts, warnings
from tests.support.campaigns import make_campaign
from tests.support.chat import JSON, completion, routed_error, tagged

IN_TAG = f"<paraphrase>{GOOD}</paraphrase>"
DRESSED = ["Output: {}", "1. {}", "'{}'", "{} (I kept the meaning.)", "[THINK]Hm.[/THINK]{}", "Gern!\n\n{}\n"]


def read(content, finish_reason="stop", tagged=True):
    return replies.read(replies.Reply(content, finish_reason), {"input": "The old bridge is in use."}, tagged=tagged)


@pytest.mark.parametrize("dressed", DRESSED)
def test_only_what_is_in_the_tag_is_the_text_and_a_reply_without_it_is_sent_back(dressed):
    assert read(dressed.format(IN_TAG)) == ("written", GOOD, "")
    assert read(dressed.format(GOOD)).fault == replies.UNTAGGED


@pytest.mark.parametrize(
    ("content", "outcome"),
    [
        (f"<think><paraphrase>A draft</paraphrase></think>{IN_TAG}", "written"),
        (f"I use <paraphrase> as in <paraphrase>TEXT</paraphrase>: <Paraphrase>\n{GOOD}\n</Paraphrase>", "written"),
        (f"[THINK]{IN_TAG}[/THINK]No.", "invalid"),
        (f"{IN_TAG} <paraphrase>It is old.</paraphrase>", "invalid"),
        (f"<paraphrase>{GOOD}", "invalid"),
        ("<paraphrase>TEXT</paraphrase>", "invalid"),
        ("Dabei kann ich leider nicht helfen.", "invalid"),
        ("<paraphrase> </paraphrase>", "empty"),
        (f"[THINK]{IN_TAG}", "cut_off"),
    ],
)
def test_a_reply_has_exactly_one_text_outside_its_reasoning(content, outcome):
    found = read(content)
    assert found.outcome == outcome and (found.text == GOOD) == (outcome == "written")


@pytest.mark.parametrize("text", [f'"{GOOD}"', f"Paraphrase: {GOOD}", f"> {GOOD}"])
def test_without_a_tag_in_the_prompt_the_whole_reply_is_the_text(text):
    assert read(text, tagged=False).text == read(f"<think>Hm.</think> {text}", tagged=False).text == text


@pytest.mark.parametrize("finish_reason", ["stop", "eos", "eos_token"])
def test_each_word_for_a_normal_end_is_known(finish_reason):
    assert read(IN_TAG, finish_reason).outcome == "written"


@pytest.mark.parametrize("finish_reason", ["abort", "error", "tool_calls", "something_new", None])
def test_only_a_reply_that_ended_normally_is_a_text(chat, finish_reason):
    writer = one_text(chat, prompt="Reword it.")
    chat.script += [completion("Lorries still use", finish_reason), completion(GOOD)]
    h.background()
    assert (texts(), outcomes(writer)) == ([GOOD], ["failed", "written"])


def test_the_default_prompt_asks_for_the_tag_and_asks_again_without_it(chat):
    writer = one_text(chat)
    chat.script += [completion(f"Output: {GOOD}"), tagged(GOOD)]
    h.background()
    first, second = (request["messages"][0]["content"] for request in chat.requests)
    assert "<paraphrase>TEXT</paraphrase>" in first and second.endswith(replies.UNTAGGED)
    assert (texts(), outcomes(writer)) == ([GOOD], ["invalid", "written"])


def test_content_in_parts_is_read_without_its_thinking(chat):
    chat.server = "mistral"
    one_text(chat)
    h.background()
    assert texts() == chat.given and len(chat.requests) == 1


def test_one_moderated_text_is_given_up_and_the_writer_goes_on(chat):
    chat.server, chat.flagged = "openrouter", [h.sentence(0)]
    make_campaign(2, preset="pilot", rounds=1, paraphrases_per_input=4)
    writer = h.add_writer(chat)
    h.background()
    assert len(texts()) == 4 and outcomes(writer).count("refused") == 12 and not warnings()
    assert writer.chains.earliest("id").end == "skipped"


@pytest.mark.parametrize(("code", "halted"), [(502, False), (429, False), (402, True), ("server_error", False)])
def test_an_error_with_status_200_is_read_by_its_own_status(chat, code, halted):
    one_text(chat)
    chat.script.append(routed_error(code, "The provider gave up.", status=200))
    h.background()
    assert "The provider gave up." in warnings()[0] and System.objects.get().halted == halted


def test_a_reply_that_an_error_broke_off_keeps_the_message(chat):
    writer, body = one_text(chat), json.loads(tagged("Lorries still", "error")[2])
    body["choices"][0]["error"] = {"code": 502, "message": "Provider disconnected."}
    chat.script.append((200, JSON, json.dumps(body)))
    h.background()
    assert writer.outputs.earliest("id").fault.endswith("“error”. Provider disconnected.") and texts() == chat.given


def test_further_fields_are_sent_and_recorded_and_a_server_that_refuses_them_says_so(chat):
    chat.server = "transformers"
    writer = one_text(chat, extra_body={"top_k": 20})
    h.background()
    assert "top_k" in warnings()[0] and len(chat.requests) == 1
    chat.server = "vllm"
    change(writer)
    h.background()
    assert json.loads(h.rows()[0]["settings"])["top_k"] == chat.requests[1]["top_k"] == 20
