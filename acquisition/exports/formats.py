"""The files that a campaign's corpus can be downloaded as.

To add one, write its writer, add a row here, and run `make docs`. REST, `retold export`, the Corpus tab and the list
in docs/exports.md follow from the row. They read `release.formats.FORMATS`, which adds release.zip from a higher layer.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.http import StreamingHttpResponse

from acquisition import downloads
from acquisition.exports import corpus, parquet, rows, training_data
from acquisition.models import Campaign, Sentence
from hits.errors import Refused


@dataclass(frozen=True)
class Format:
    file: str
    short: str  # its name after --format
    media_type: str
    writer: Callable[..., Iterator[bytes]]  # takes the campaign, `entry`, and a keyword for each of `options`
    holds: str
    options: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()  # of other names that `retold export -o` takes for it
    applies: Callable[[Campaign], bool] = lambda campaign: True  # whether the tab offers it
    see: str = ""  # where the manual says more

    @property
    def is_text(self) -> bool:
        return "charset" in self.media_type

    def write(self, campaign: Campaign, *, include: str = "", origin: str = "", entry: str = "") -> Iterator[bytes]:
        """An option that this format has no use for is ignored. Every format takes `entry`."""
        if entry and entry not in Sentence.Entry.values:
            raise Refused(f"No paraphrase can have that entry. Use one of {', '.join(Sentence.Entry.values)}.")
        if campaign.drafts_only and origin == "people" and "machines" in self.options:
            raise Refused("No person writes in this campaign. Leave out the origin to get its drafts.")
        given = {"everything": include == "all", "machines": origin == "all" or campaign.drafts_only}
        return self.writer(campaign, entry=entry, **{name: given[name] for name in self.options})

    def download(self, campaign: Campaign, *, entry: str = "", **options: str) -> StreamingHttpResponse:
        content = self.write(campaign, entry=entry, **options)
        return downloads.download(content, "-".join(filter(None, [campaign.slug, entry, self.file])), self.media_type)


_BOTH = ("everything", "machines")
_JSONL, _CSV = downloads.MEDIA_TYPES["jsonl"], downloads.MEDIA_TYPES["csv"]
TABLE = (
    Format("corpus.jsonl", "jsonl", _JSONL, corpus.as_jsonl, "The accepted paraphrases.", _BOTH),
    Format("corpus.csv", "csv", _CSV, corpus.as_csv, "The accepted paraphrases, for spreadsheets.", _BOTH, (".csv",)),
    Format(
        "corpus.parquet",
        "parquet",
        "application/vnd.apache.parquet",
        parquet.as_parquet,
        "The accepted paraphrases, for pandas and datasets.",
        _BOTH,
        (".parquet",),
    ),
    Format(
        "nlu.yml",
        "rasa",
        "application/yaml; charset=utf-8",
        training_data.as_rasa,
        "Rasa training data, by intent and with slots marked.",
        ("machines",),
        endings=(".yml", ".yaml"),
        applies=training_data.is_for_an_assistant,
        see="utterances.md#files-to-train-on",
    ),
    Format(
        "corpus.conll",
        "conll",
        "text/plain; charset=utf-8",
        training_data.as_conll,
        "A token and its BIO tag on each line.",
        ("machines",),
        endings=(".conll",),
        applies=training_data.is_for_an_assistant,
        see="utterances.md#files-to-train-on",
    ),
    Format(
        "benchmark.jsonl",
        "benchmark",
        _JSONL,
        training_data.as_benchmark,
        "The reworded questions, in the columns of your file.",
        ("machines",),
        applies=training_data.is_a_benchmark,
        see="utterances.md#files-to-train-on",
    ),
    Format("votes.jsonl", "votes", _JSONL, rows.as_votes, "The votes, counted or not.", ("machines",)),
)
