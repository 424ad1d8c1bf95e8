from benchmarks.load import Load, run

SOURCES = "".join(f"The ferry left harbour number {number} before the storm.\n" for number in range(5))


def answer(kind, texts):
    return f"Put simply, {texts['input']}" if kind == "paraphrase" else bool(texts["a"])


def test_the_driver_works_through_the_real_pages(celery_site):
    api = celery_site.api()
    campaign = {"name": "Load", "slug": "load", "preset": "pilot", "min_words": 1, "self_contained": False}
    campaign["gold_min_seen"] = 1  # which brings the pages of practice
    api.post("campaigns/", json=campaign).raise_for_status()
    api.post("campaigns/load/sources/", files={"file": ("sources.txt", SOURCES)}).raise_for_status()
    api.post("campaigns/load/launch/").raise_for_status()
    worker_url = api.get("campaigns/load/").json()["worker_url"]
    result = run(worker_url, answer, Load(clients=2, warm_up=0, seconds=60, max_cycles=20))
    assert not result.errors
    assert result.pages["paraphrase"] and result.pages["practice"]
