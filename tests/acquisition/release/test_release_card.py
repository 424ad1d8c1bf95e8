import json
import re
import shutil
import subprocess

import pytest
import yaml
from markdown_it import MarkdownIt

from acquisition.jobs import drawing
from acquisition.models import Campaign, Sentence
from acquisition.recruiting import payments
from acquisition.simulation.crowd import Mix, simulate
from acquisition.studies import lifecycle
from tests.acquisition.release.releases import files_of, unpacked, worked_campaign
from tests.support.campaigns import make_campaign
from tests.support.jobs import make_job, work_through

pytestmark = pytest.mark.django_db(transaction=True)
NAME = "no: [a](http://x) <b> *50%* & $_#{}^~\n---\n\\input{/etc/passwd} `|`"


def parts(card):
    _, header, body = card.split("---\n", 2)
    return yaml.safe_load(header), body


def test_the_card_admits_simulation_and_model_labelled_gold():
    campaign = make_campaign(1, rounds=1, paraphrases_per_input=1, gold_min_seen=2, prices={"paraphrase": 50_000})
    simulate(campaign, Mix(careful=3))
    files = files_of(campaign)
    assert parts(files["README.md"])[0]["annotations_creators"] == ["machine-generated"]
    for path in ("README.md", "croissant.json", "paper/methods.tex"):
        assert "This corpus is simulated" in files[path]
        assert "model-labelled" in files[path]
        assert "Median pay" not in files[path]
        assert "A visible gold question on the equivalence of two other sentences was part of" in files[path]
        assert "We recruited" not in files[path]
    assert "simulated" in files["paper/table1.tex"]


def test_the_methods_account_for_every_paraphrase_and_round_the_cost():
    campaign = worked_campaign(2, people=2)
    sentences = list(campaign.sentences.order_by("id"))
    for sentence, status in zip(sentences, Sentence.Status.values, strict=False):
        campaign.sentences.filter(pk=sentence.pk).update(status=status)
    payments.grant_bonus(campaign, sentences[0].worker, 1_427_416, None)
    campaign.workers.filter(pk=sentences[0].worker_id).update(trust="untrusted")
    methods = files_of(Campaign.objects.get())["paper/methods.tex"]
    written, *fates = map(int, re.findall(r"\d+", re.search(r"Of \d+ paraphrases written.*", methods)[0]))
    assert written == sum(fates) == len(sentences) and len(fates) == len(Sentence.Status.values)
    assert "1 was excluded and none withdrew" in methods and " 1 were" not in methods
    assert re.search(r"was 1\.43 USD \(\d\.\d\d for each", methods)


def test_the_card_of_human_work_gives_pay_audit_and_each_version_of_the_instructions():
    campaign = worked_campaign(2, people=2, prices={"paraphrase": 500_000})
    campaign.workers.update(seconds=3600, earned=9_000_000)
    lifecycle.update(campaign, {"texts": {"paraphrase": "Be bold."}}, None)
    job = make_job(0, kind="audit", slug="audit", launch=False)
    drawing.draw(job, campaign, 2, 0, None)
    work_through(lifecycle.launch(job, None), lambda page: {"answer": "yes"})
    files = files_of(campaign)
    card = files["README.md"]
    assert "Median pay was 9.00 USD an hour" in card
    assert "a fault in 0 of 2 accepted paraphrases" in card
    assert "In an audit by 1 auditor, paraphrases were drawn at random" in card
    assert "jobs/audit.jsonl" in files
    assert "We recruited 2 workers through an open link." in card
    assert "Negri et al. report 8%" in card
    assert card.index("Say the same thing", card.index("Version 1")) < card.index("Version 2") < card.index("Be bold.")
    assert "corpus is simulated" not in card
    assert "model-labelled" not in card
    means = [found["pinc"] for found in json.loads(files["report.json"])["rounds"]]
    assert "PINC & {:.2f} & {:.2f}".format(*means) in files["paper/table1.tex"]


def test_a_researchers_text_stays_text_in_yaml_and_markdown():
    instructions = "```\n# Not a heading\n````\n<script>alert(1)</script>"
    campaign = make_campaign(launch=False, name=NAME, language="no", licence="<i>: #")
    lifecycle.update(campaign, {"texts": {"consent": instructions}}, None)
    header, body = parts(files_of(campaign)["README.md"].replace(" --- ", " "))
    assert (header["language"], header["license"], header["license_name"]) == (["no"], "other", "i")
    assert header["pretty_name"] == NAME.replace("\n---\n", " ")
    blocks = MarkdownIt().parse(body)
    assert [(t.type, t.content) for t in blocks[1].children] == [("text", header["pretty_name"])]
    assert instructions + "\n" in [block.content for block in blocks if block.type == "fence"]
    assert not [t for block in blocks for t in (block, *(block.children or [])) if t.type.startswith(("html", "link"))]


def test_a_researchers_text_stays_text_in_latex():
    methods = files_of(make_campaign(launch=False, name=NAME))["paper/methods.tex"]
    assert r"*50\%* \& \$\_\#\{\}\textasciicircum{}\textasciitilde{} --- \textbackslash{}input\{/etc" in methods


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is no dependency of Retold")
@pytest.mark.parametrize("rounds", [2, 7])
def test_the_latex_files_compile_with_no_package(tmp_path, rounds):
    unpacked(worked_campaign(1, people=2, name=NAME, rounds=rounds, tasks=12), tmp_path)
    document = r"\documentclass{article}\begin{document}\input{paper/methods}\input{paper/table1}\end{document}"
    (tmp_path / "main.tex").write_text(document)
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-draftmode", "main"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 0, done.stdout
