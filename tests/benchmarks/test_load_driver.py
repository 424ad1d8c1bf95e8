import math
from contextlib import closing
from urllib.parse import parse_qsl

import psycopg2
import pytest

from benchmarks.floor.measure import measure_floor
from benchmarks.load import Load, percentile, run
from tests.support.loopback import serving

ALONE = {"clients": 1, "warm_up": 0, "seconds": 30}
FORM = '<form id="task" method="post" action="/post?a=1&amp;b=2"><input type="hidden" name="lease" value="7">'


REDIRECT = (302, {"Location": "/"}, "")


def scripted(pages, posts, reply=REDIRECT):
    def respond(method, path, headers, body):
        if method == "POST":
            posts.append((path, headers["Cookie"], dict(parse_qsl(body))))
            return reply
        kind, content = pages[min(len(posts), len(pages) - 1)]
        page = f'<main data-page="{kind}">{content}{FORM}</form></main>'
        return 200, {"Set-Cookie": "csrftoken=t; Path=/"}, page

    return serving(respond)


def answer(kind, texts):
    return texts["input"].upper() if kind == "paraphrase" else texts["a"] == "good"


def test_each_kind_of_page_gets_its_fields_and_only_work_counts():
    rewrite = '<p data-text="input">a &lt; <b>b</b></p>'
    pages = [
        ("welcome", ""),
        ("practice", '<p data-text="a">bad</p>'),
        ("paraphrase", rewrite),
        ("wait", ""),
        ("paraphrase", rewrite + '<p data-text="a">good</p><p data-text="b">fine</p>'),
        ("grammaticality", '<p data-text="a">good</p>'),
        ("done", ""),
    ]
    posts = []
    with scripted(pages, posts) as url:
        result = run(f"{url}/", answer, Load(**ALONE))
    sent = [{"consent": "on"}, {"answer": "no"}, {"text": "A < B"}, {}]
    sent += [{"text": "A < B", "answer": "yes"}, {"answer": "yes"}]
    assert posts == [("/post?a=1&b=2", "csrftoken=t", {"lease": "7", **fields}) for fields in sent]
    assert (result.cycles, len(result.latencies), result.finished_clients, result.errors) == (3, 10, 1, {})


@pytest.mark.parametrize(
    ("reply", "error"),
    [((500, {}, ""), "POST 500"), ((200, {}, "again"), "a grammaticality form was refused")],
)
def test_a_failed_answer_is_an_error_and_no_cycle(reply, error):
    with scripted([("grammaticality", '<p data-text="a">x</p>'), ("done", "")], [], reply) as url:
        result = run(f"{url}/", answer, Load(**ALONE))
    assert (result.accepted, result.errors) == (0, {error: 1})


def test_a_redirect_to_another_origin_is_not_followed():
    visits = []
    with (
        serving(lambda *request: visits.append(request)) as other,
        serving(lambda *request: (302, {"Location": f"{other}/"}, "")) as url,
    ):
        result = run(f"{url}/", answer, Load(clients=1, warm_up=0, seconds=0))
    assert (visits, result.errors) == ([], {"a link to another origin": 1})


def test_an_address_that_is_not_loopback_is_refused():
    with pytest.raises(ValueError, match="loopback"):
        run("http:///no-host/", answer, Load(clients=0))


def test_the_warm_up_is_left_out_and_the_count_is_bounded():
    with scripted([("grammaticality", '<p data-text="a">x</p>')], []) as url:
        result = run(f"{url}/", answer, Load(clients=1, warm_up=60, max_cycles=5))
    assert (result.accepted, result.cycles, result.latencies, result.rate) == (5, 0, [], 0)


def test_percentiles_go_by_nearest_rank():
    assert percentile(list(range(100, 0, -1)), 95) == 95
    assert percentile([1, 2], 95) == 2
    assert math.isnan(percentile([], 95))


def test_the_floor_stores_one_answer_for_each_item(postgres):
    url = postgres.create_database()
    result = measure_floor(url, 60, workers=2, threads=2, load=Load(clients=4, warm_up=0, seconds=120))
    with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
        cursor.execute("SELECT count(*), count(DISTINCT item_id), count(DISTINCT worker_id) FROM floor_answer")
        assert cursor.fetchone() == (60, 60, 4)
    assert (result.cycles, result.finished_clients, result.errors) == (60, 4, {})
