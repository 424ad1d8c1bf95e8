"""README.md: a Hugging Face dataset card."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml
from django.utils.encoding import iri_to_uri

from acquisition import __version__, phrases
from acquisition.models import taxonomy
from acquisition.release import machines, methods, procedure
from acquisition.release.facts import Facts, settings
from acquisition.release.markup import plain, prose, table, verbatim
from acquisition.release.records import SEED, SPLITS, VOTE_COLUMNS, paraphrase_columns
from acquisition.release.versions import VERSIONS
from acquisition.reports import comparison_table, gain_table
from acquisition.reports.cells import Table
from hits.pay import money
from scoring import breakdown

_SIZES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M")
_PAPER = (
    "The method is that of Matteo Negri, Yashar Mehdad, Alessandro Marchetti, Danilo Giampiccolo and Luisa Bentivogli "
    "(2012), “Chinese Whispers: Cooperative Paraphrase Acquisition”."
)
_GOALS = {  # these have instructions of their own, whatever the task
    "utterances": "Ask an assistant for the same thing in other words.",
    "questions": "Ask the same question in other words, so that its answer stays the same.",
}
_MOST_GROUPS = 200
_UNDIVIDED = "Too few sources have a labelled pair to fill dev and test."
_CREATORS = {
    "human": ["crowdsourced"],
    "simulated": ["machine-generated"],
    "mixed": ["crowdsourced", "machine-generated"],
}
_CONFIGS = VERSIONS | {
    "paraphrases": "Every paraphrase, whatever its status, so that each lineage is whole.",
    "votes": "Every vote, in Crowd-Kit's columns. Aggregate one `kind` at a time.",
}


def card(facts: Facts) -> str:
    header = yaml.safe_dump(_metadata(facts), sort_keys=False, allow_unicode=True, width=float("inf"))
    sections = (_opening, _data, _method, _diversity, _comparison, _people, _statements, _columns, _instructions)
    return f"---\n{header}---\n\n" + "\n\n".join(block for section in sections for block in section(facts)) + "\n"


def _metadata(facts: Facts) -> dict[str, Any]:
    language, configs = facts.campaign.language, facts.configs
    pairs = sum(table.rows for table in configs.get("natural", []))
    creators = _CREATORS.get(facts.report["origin"] or "", [])
    found = {
        "pretty_name": facts.name,
        "language": [language.split("-")[0]],
        "language_bcp47": [language] if "-" in language else [],
        **facts.terms.header,
        "task_categories": ["text-classification", "sentence-similarity"],
        "size_categories": [_SIZES[max(len(str(pairs)) - 3, 0)]],
        "annotations_creators": list(creators),
        "language_creators": list(creators),
        "tags": ["paraphrase", "retold", *(["synthetic"] if facts.simulated else [])],
        "configs": [
            {"config_name": name, "data_files": [{"split": table.split, "path": table.path} for table in tables]}
            | ({"default": True} if name == next(iter(configs)) and name not in machines.CONFIGS else {})
            for name, tables in configs.items()
        ],
        # Without declared types, a column that begins with nulls cannot be loaded.
        "dataset_info": [
            {"config_name": name, "features": [_feature(n, c.dtype, c.parts) for n, c in tables[0].columns.items()]}
            for name, tables in configs.items()
        ],
    }
    return {key: value for key, value in found.items() if value}


def _feature(name: str, dtype: str, parts: dict[str, str] | None = None) -> dict[str, Any]:
    if not parts:
        return {"name": name, "dtype": dtype}
    return {"name": name, "list": [_feature(*part) for part in parts.items()]}


def _code(text: str) -> str:
    """For a cell of a table, in which the researcher's name for a column may stand."""
    return "`" + re.sub(r"[`|\x00-\x1f\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", text) + "`"


def _link(url: str) -> str:
    return f"<{iri_to_uri(url)}>"  # this escapes the angle brackets that would end it


def _figures(found: Table) -> Iterator[str]:
    header, *rows = found.text
    yield from (plain(" ".join(found.notes)), table([*map(plain, header)], rows))


def _opening(facts: Facts) -> Iterator[str]:
    task = taxonomy.TASKS[facts.campaign.task]
    yield f"# {plain(facts.name)}"
    yield from (f"> **{warning}**" for warning in methods.warnings(facts))
    made = "machines wrote and workers judged" if facts.campaign.drafts_only else "were rewritten in rounds"
    material = facts.campaign.get_material_display()
    yield f"{material} (language: `{facts.campaign.language}`) with paraphrases that {made}."
    if goal := _GOALS.get(facts.campaign.material):
        yield " ".join([f"**Task:** {goal}", *procedure.equivalence(facts)])
    else:
        yield (
            f"**Task:** {task.label}. {task.goal} A paraphrase had to keep "
            f"{'the same' if task.relation == 'same' else 'a similar'} meaning."
        )
    publication, licence = facts.publication, facts.terms
    if creators := [*publication.creators, *publication.organisations]:
        yield f"**Created by:** {plain(' '.join('; '.join(creators).split()))}"
    if publication.date_published:
        yield f"**Published:** {publication.date_published.isoformat()}"
    if publication.url:
        yield f"**Address:** {_link(publication.url)}"
    address = f" ({_link(licence.url)})" if licence.url else ""
    yield f"**Licence:** {plain(licence.name)}{address}. The source sentences may have terms of their own."


def _data(facts: Facts) -> Iterator[str]:
    yield "## Data"
    if not facts.tables or facts.tables[0].config in machines.CONFIGS:
        but = " but those of machines" if facts.tables else ""
        yield f"Nobody had written a paraphrase, so there are no data files{but}."
        return
    default = facts.tables[0].config
    yield f'```python\nfrom datasets import load_dataset\n\nload_dataset("path/to/this/folder", "{default}")\n```'
    rows = {(table.config, table.split): table.rows for table in facts.tables}
    configs = _CONFIGS | (machines.CONFIGS if facts.campaign.has_machines else {})
    yield table(
        ["Configuration", *SPLITS, "Holds"],
        ([f"`{name}`", *(f"{rows.get((name, s), 0):,}" for s in SPLITS), holds] for name, holds in configs.items()),
    )
    divided = any(table.split != "train" for table in facts.configs.get("natural", []))
    splitting = (
        f"Sources were split by lot (seed {SEED}), so no chain is divided. A source keeps its split in every release."
        if divided
        else _UNDIVIDED
    )
    if divided and "train" not in [table.split for table in facts.configs["natural"]]:
        splitting += " The train split is empty, as the sources that drew it have no labelled pair."
    if facts.campaign.group_column:
        splitting += f" Sources with the same {_code(facts.campaign.group_column)} form a group."
        splitting += f" {facts.spread.sentence()}"
    yield (
        "A split with no rows has no file. The negatives are hard ones: each was written as a paraphrase, and judged "
        f"not to be one. {splitting} Votes hold no text, and all load as `train`."
    )
    yield (
        "`pairs/` is exact. `msrp/` has the same pairs in the layout of the Microsoft Research Paraphrase Corpus, "
        'with three changes to the text: each run of white space is one space, a leading `"` that never closes is '
        "`“`, and a text that a spreadsheet would run as a formula (it starts with `=`, `+`, `-` or `@`, perhaps "
        'after `"`) has an apostrophe in front.'
    )
    yield (
        "`croissant.json` describes the same `parquet/` files that this card loads, `settings.json` and "
        "`report.json` have the settings and figures, `DATA_STATEMENT.md` says who wrote what, and `paper/` has the "
        "method and the tables in LaTeX."
    )
    if facts.training_files:
        yield f"The accepted paraphrases are also in {', '.join(f'`{path}`' for path in facts.training_files)}."
    if facts.job_files:
        yield f"Further annotations of these pairs: {', '.join(f'`{path}`' for path in facts.job_files)}." + (
            " Some are simulated, as their `origin` says." if facts.job_origins["simulated"] else ""
        )


def _method(facts: Facts) -> Iterator[str]:
    caption, (header, *cells) = methods.table_1(facts)
    yield "## Method"
    yield from (plain(" ".join(passage)) for passage in methods.passages(facts))
    built = f"This release was built by Retold {__version__}."
    yield from [built] if facts.campaign.drafts_only else (f"{_PAPER} {built}", caption, table(header, cells))
    if gain_table.measured(facts.report):
        yield "### What the rounds gained"
        yield from filter(None, [plain(gain_table.sentence(facts.report))])
        yield from _figures(gain_table.table(facts.report))
    yield "### Settings"
    yield "These say what was asked for, as it stood in the end. The text above says what happened."
    yield table(
        ["Setting", "Value"], ([f"`{k}`", _code(json.dumps(value))] for k, value in settings(facts.campaign).items())
    )
    if facts.signatures:
        yield from ("### Metric signatures", verbatim("\n".join(facts.signatures)))


def _diversity(facts: Facts) -> Iterator[str]:
    found = facts.report["diversity"]
    if not found["overall"]["texts"]:
        return
    rows, notes = breakdown.labelled(found, _MOST_GROUPS)
    yield "## Diversity"
    yield (
        f"How the {facts.report['basis']} paraphrases differ from each other. A higher n-gram distance and a lower "
        f"self-BLEU mean more variety. {' '.join(notes)}"
    )

    def cells(label: str, row: dict[str, Any]) -> list[str]:
        means = ("–" if row[name] is None else f"{row[name]:.3f}" for name in ("ngram_distance", "self_bleu"))
        return [plain(label), f"{row['texts']:,}", f"{row['vocabulary']:,}", *means]

    yield table(["", "Paraphrases", "Vocabulary", "N-gram distance", "Self-BLEU"], (cells(*row) for row in rows))


def _comparison(facts: Facts) -> Iterator[str]:
    if not facts.campaign.has_machines:
        return
    yield from ("## People and machines", *_figures(comparison_table.table(facts.campaign, facts.report)))
    if (differences := comparison_table.differences(facts.campaign, facts.report)).rows:
        yield from _figures(differences)
    yield "`machine_paraphrases` has the columns of `paraphrases`, and these:"
    yield table(["Column", "Meaning"], ([_code(name), column.meaning] for name, column in machines.COLUMNS.items()))


def _people(facts: Facts) -> Iterator[str]:
    campaign = facts.campaign
    yield "## Workers"
    rates = {kind: money.price(campaign, kind) for kind in sorted(campaign.kinds)}
    if prices := [f"{money.to_text(price)} for {kind}" for kind, price in rates.items() if price]:
        yield f"The latest piece rates, in {campaign.currency} per task, were {', '.join(prices)}."
    yield (
        "Workers appear under random pseudonyms, with no platform id. Their texts were not screened for personal "
        "data, and nothing proves that a writer used no language model."
    )
    if facts.withdrew:
        erased = f" We erased the data of {phrases.count(facts.erased, 'worker')}." if facts.erased else ""
        left = "withdrew or had their data erased" if facts.erased else "withdrew"
        yield f"{phrases.count(facts.withdrew, 'worker')} {left}; their texts and votes are not released.{erased}"
    yield (
        "A paraphrase by a worker who withdrew or was excluded keeps "
        "its row in `paraphrases`, with the status `withdrawn` and no text. What others wrote from it stays, as each "
        "paraphrase is judged against the source. An excluded worker's votes are listed, with `counted` false."
    )


def _statements(facts: Facts) -> Iterator[str]:
    """In the researcher's own words."""
    for title, text in {"Sources": facts.publication.source_credit, "Ethics": facts.publication.ethics}.items():
        if text:
            yield from (f"## {title}", *prose(text))


def _columns(facts: Facts) -> Iterator[str]:
    for title, columns in {"pairs and paraphrases": paraphrase_columns(facts.campaign), "votes": VOTE_COLUMNS}.items():
        yield f"## Columns of {title}"
        yield table(["Column", "Meaning"], ([_code(name), column.meaning] for name, column in columns.items()))


def _instructions(facts: Facts) -> Iterator[str]:
    yield "## Instructions"
    yield "Each later version shows only the texts that changed."
    before: dict[str, str] = {}
    for version, texts in facts.instructions.items():
        yield f"### Version {version}"
        for name, text in sorted(texts.items()):
            if before.get(name) != text and (
                "grammaticality" in facts.campaign.kinds or not name.startswith("grammaticality")
            ):
                yield from (f"`{name}`", verbatim(text))
        before = texts
