"""A run of calls without a text stops a writer, and saving it asks again for what it lost."""

import pytest

from acquisition.machines import halting
from acquisition.models.machines import System
from acquisition.steering import chains
from tests.acquisition.machines import helpers as h
from tests.acquisition.machines.test_writers import GOOD, change, outcomes, texts, warnings
from tests.support.campaigns import assert_verified, make_campaign
from tests.support.chat import completion, error, tagged
from tests.support.researchers import signed_in


def writing(chat, sources, server="openai", settings=None, **values):
    """Nobody need judge for its chains to reach their last round."""
    chat.server = server
    make_campaign(sources, preset="pilot", **{"rounds": 1, "validate": "end"} | (settings or {}))
    writer = h.add_writer(chat, **values)
    h.background()
    return writer


def save(writer, **values):
    assert change(writer, **values).status_code == 200
    h.background()
    assert_verified()


@pytest.mark.parametrize(
    ("server", "wrong", "right", "said"),
    [
        ("vllm", {"max_tokens": 100_000}, {"max_tokens": 500}, "maximum context length is 4096"),
        ("openai", {"max_tokens": 5}, {"max_tokens": 500}, "cut off"),
        ("ollama", {}, {"extra_body": {"reasoning_effort": "none"}}, "turn reasoning down"),
    ],
)
def test_a_wrong_setting_stops_the_writer_after_nine_calls_and_loses_nothing(chat, server, wrong, right, said):
    writer = writing(chat, 5, server, {"paraphrases_per_input": 2}, **wrong)
    assert len(chat.requests) == 9 and System.objects.get().halted and said in warnings()[0]
    assert h.study().events.filter(kind="failing").count() == 1
    save(writer, **right)
    assert outcomes(writer) == ["reopened"] * 9 + ["written"] * 10 and not warnings()


@pytest.mark.parametrize("sources", [1, 2])
def test_a_campaign_of_few_sources_does_not_finish_without_a_word_either(chat, sources):
    writer = writing(chat, sources, "vllm", max_tokens=100_000)
    for _ in "12":
        h.work_alone(h.study())
        assert h.study().state == "running" and "context length" in warnings()[0]
        save(writer)
    chat.context = 10**6  # the server is put right, and the writer is saved as it is
    save(writer)
    h.work_alone(h.study())
    assert h.study().state == "finished" and len(texts()) == sources


def test_a_model_that_cannot_follow_the_tag_is_told_apart(chat):
    chat.script += [completion(GOOD)] * 9
    writer = writing(chat, 4)
    assert "take that out of its prompt" in warnings()[0]
    save(writer, prompt="Reword it.")
    assert len(texts()) == 4


def test_a_stretch_of_refused_texts_is_passed_by_saving_the_writer_as_it_is(chat):
    chat.flagged = [h.sentence(number) for number in range(4)]
    writer = writing(chat, 5, "openrouter")
    assert System.objects.get().halted
    save(writer)
    assert len(texts()) == 1 and outcomes(writer).count("refused") == 12 and not warnings()


def test_settings_that_have_given_a_text_get_a_longer_run(chat):
    chat.script += [tagged(GOOD)] + [completion("")] * 40
    writer = writing(chat, 12)
    assert len(chat.requests) == 31 and System.objects.get().halted
    chat.script.clear()
    save(writer)
    assert len(texts()) == 12


def test_replies_that_are_all_broken_off_stop_it_too(chat):
    chat.script += [tagged("Lorries still", "abort")] * 20
    writing(chat, 1)
    assert len(chat.requests) == halting.MOST_BROKEN_OFF and "“abort”" in warnings()[0]


def test_failures_that_cost_money_stop_a_priced_writer(chat):
    chat.script += [error(504)] * 20
    writing(chat, 1, output_price="1")
    for _ in range(12):
        System.objects.update(retry_at=None)
        h.background()
    assert len(chat.requests) == halting.MOST_BROKEN_OFF and System.objects.get().halted


def test_a_correction_reopens_a_finished_campaign_for_what_was_cut_off_in_any_round(chat):
    cut, copied = [completion("", "length")] * 3, [lambda request: tagged(request["messages"][1]["content"])] * 3
    # The first source fails in round 2, the second in round 1, and the third by the model's own doing.
    chat.script += [tagged(GOOD), *cut, *copied, *cut]
    writer = writing(chat, 3, settings={"rounds": 2})
    h.work_alone(h.study())
    assert h.study().state == "finished" and len(texts()) == 1
    save(writer, output_price="1", parallel=2)
    assert h.study().state == "finished"
    save(writer, max_tokens=2000)
    h.work_alone(h.study())
    assert list(writer.chains.order_by("id").values_list("end", flat=True)) == ["finished", "finished", "skipped"]
    assert h.study().state == "finished" and outcomes(writer).count("invalid") == 3
    assert_verified()


def test_a_correction_leaves_an_ended_source_and_a_round_that_was_built_on(chat):
    chat.script += [tagged(GOOD), *[completion("", "length")] * 12]
    writer = writing(chat, 2, settings={"rounds": 2, "paraphrases_per_input": 2}, max_calls=10)
    chains.end(h.study(), h.study().chains.latest("id"), None)
    chat.script.clear()
    save(writer, max_tokens=2000, max_calls=100)
    assert sorted(writer.outputs.filter(outcome="written").values_list("sentence__round", flat=True)) == [1, 2, 2]
    assert "reopened" not in outcomes(writer)


def test_further_fields_can_be_typed_and_emptied_on_the_writers_page(chat):
    make_campaign(1, launch=False)
    page, browser = f"{h.ADMIN}machines/{h.add_writer(chat).pk}/", signed_in()
    form = {"name": "Tiny", "base_url": chat.url, "model": "tiny", "max_tokens": 9, "timeout_seconds": 9, "parallel": 1}
    for typed, status, stored in [('{"top_k": 2}', 302, {"top_k": 2}), ("{no", 200, {"top_k": 2}), ("", 302, {})]:
        assert browser.post(page, form | {"extra_body": typed}).status_code == status
        assert System.objects.get().extra_body == stored
