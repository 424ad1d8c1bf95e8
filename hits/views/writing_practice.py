"""The practice of writing. Its examples are the judges' practice units, so they suit the study's language and task."""

from django.http import HttpRequest, HttpResponse

from hits.models import Pool, Worker
from hits.texts import wording
from hits.views import pages
from hits.work import practice, writing


def show(request: HttpRequest, pool: Pool, worker: Worker) -> HttpResponse:
    examples = [
        {
            "original": unit.payload["a"] if "b" in unit.payload else "",
            "rewrite": unit.payload.get("b", unit.payload["a"]),
            "is_good": expected["answer"],
            "is_ungrammatical": "b" not in unit.payload or expected.get("ungrammatical"),
            "explanation": unit.explanation,
        }
        for unit in practice.units(pool.pk)
        if (expected := unit.expected) and ("b" in unit.payload or not expected["answer"])
    ]
    return pages.show(
        request,
        pool,
        worker,
        "practice",
        template="hits/writing_practice.html",
        instructions=wording.render(wording.texts(pool.handle, pool.wording_id).get(writing.KIND, "")),
        examples=sorted(examples, key=lambda example: (not example["is_good"], not example["original"])),
    )
