"""Every setting of a campaign or a job.

To add one, give its model a field, make the migration, add a row here, and run `make docs`. The admin's forms, REST,
clones, campaign files, the release's card and settings.json, and the table in docs/settings.md follow from the row.
The field gives the type, label, default and limits. A field of `Pool` belongs to campaigns and jobs alike.
"""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Setting:
    name: str
    help: str = ""  # plain text, for the form, REST and the manual. The field's label may say it all
    _: KW_ONLY
    frozen: bool = False  # it defines the method, so it cannot change after launch
    see: str = ""  # where the manual says more
    label: str = ""  # on the form, in place of the field's
    published: bool = True  # in the release's card and settings.json
    rehearsed: bool = True  # a change outdates a rehearsal
    on_job_page: bool = True  # if not, a job takes it over REST only
    job_kind: str = ""  # the only kind of job that has it
    # Setting it makes a campaign `is_specialised`. Files leave it out at its default, which therefore cannot change.
    special: bool = False
    was: object = None  # its value in a campaign file that lacks it, if that is not the default


PAY = "Pay"  # this group has a form of its own
ELSEWHERE = "Texts and licence"  # edited under Instructions, and on the Corpus tab

GROUPS: dict[str, tuple[Setting, ...]] = {
    "The campaign": (
        Setting("name", "Workers see this name.", published=False, rehearsed=False),
        Setting(
            "slug",
            "Its name in addresses and commands, at first made from the name. The worker link does not depend on it.",
            published=False,
            rehearsed=False,
            on_job_page=False,
        ),
        Setting("language", "The language of the sentences, as a code such as en, de or zh-Hans.", frozen=True),
        Setting(
            "task",
            "Sets the starting instructions, and whether judges are asked for the same or a similar meaning.",
            frozen=True,
            see="#what-counts-as-a-paraphrase",
        ),
        Setting(
            "material",
            "Sets the starting instructions, the practice and the starter gold. "
            "A question's rewrite may have several lines.",
            frozen=True,
            special=True,
        ),
    ),
    "The job": (
        Setting("kind", frozen=True, on_job_page=False, see="jobs.md"),
        Setting("raters", "How many people annotate each pair.", frozen=True),
        Setting(
            "collect",
            "New pairs that workers write, and others then rate. 0 collects none.",
            frozen=True,
            job_kind="rating",
        ),
        Setting(
            "steer",
            "Suggest the phenomenon, rating and overlap that the job has least of.",
            frozen=True,
            job_kind="rating",
        ),
        Setting("fluency", frozen=True, job_kind="rating"),
        Setting("clarity", frozen=True, job_kind="rating"),
    ),
    "Rounds": (
        Setting("rounds", "How many times a sentence is passed on.", frozen=True),
        Setting(
            "paraphrases_per_input",
            "How many people rewrite each sentence. With 0 nobody writes, and uploaded drafts are checked. "
            "One chain may get at most 5,000 paraphrases.",
            frozen=True,
        ),
        Setting(
            "keep",
            "Paraphrases that advance in each chain and round. Empty keeps all.",
            frozen=True,
            label="Paraphrases to keep",
        ),
        Setting(
            "metric",
            "The measure of divergence that decides which paraphrases advance. "
            "Novelty is the distance from all that the chain has so far.",
            frozen=True,
            see="metrics.md",
        ),
        Setting(
            "guard_details",
            "A text that lacks a number or a name of its source, or is under 80% of its length, advances only when "
            "no other can. It starts off for tasks that may shorten or change a text.",
            frozen=True,
            see="steering.md#keep-the-details",
            was=False,
        ),
        Setting("measure_from", frozen=True),
        Setting(
            "taboo_words",
            "From round 2, so many of the most used words are barred, up to 20.",
            frozen=True,
            special=True,
            see="utterances.md#steering-for-diversity",
        ),
    ),
    "Judging": (
        Setting(
            "check_grammar",
            "Judges vote on grammar before meaning. Without it there is no such task, price or gold.",
            frozen=True,
            special=True,
        ),
        Setting(
            "checks",
            "One page takes less paid time than the paper's two tasks. Writing pages then have no gold question.",
            frozen=True,
            label="Grammar and meaning",
        ),
        Setting("validate", "Which paraphrases are judged.", frozen=True, label="What is judged"),
        Setting(
            "vote_lead",
            "Voting stops when one answer leads by this much. Empty always collects the most votes.",
            frozen=True,
        ),
        Setting("max_votes", "An odd number. At this many votes, the majority decides.", frozen=True),
        Setting("highlight", rehearsed=False),
        Setting(
            "meaning_check",
            "An entailment model flags paraphrases that may have lost something. It needs retold[meaning].",
        ),
    ),
    "Values to keep": (
        Setting(
            "slots",
            "How the sources mark values that every paraphrase must keep.",
            frozen=True,
            special=True,
            see="utterances.md#values-to-keep",
        ),
        Setting("keep_numbers", "Every number in digits is a value to keep.", frozen=True, special=True),
    ),
    "Columns of your file": (
        Setting(
            "context_columns",
            "Up to 50. A question can quote one, as {intent}.",
            frozen=True,
            special=True,
            see="utterances.md#context",
        ),
        Setting("judge_columns", "Up to 50. No writer's page has them.", frozen=True, special=True),
        Setting("publish_columns", "Up to 50. The release has them beside each paraphrase.", special=True),
        Setting(
            "group_column",
            "Such as intent. Splits, diversity and taboo words go by it. It is published.",
            frozen=True,
            special=True,
        ),
    ),
    "The layout of benchmark.jsonl": (
        Setting("question_column", "The text's name in benchmark.jsonl. Empty takes the first import's.", special=True),
        Setting(
            "question_id_column", "The id's name in benchmark.jsonl. Empty takes the first import's.", special=True
        ),
        Setting(
            "json_columns",
            "benchmark.jsonl writes them as lists or numbers. An import of questions adds to them.",
            special=True,
        ),
    ),
    "Source filters": (
        Setting("min_words", "Later imports skip shorter sources. The paper used 15.", frozen=True),
        Setting("self_contained", "Later imports skip English sentences that refer to other text.", frozen=True),
    ),
    "Gold": (
        Setting(
            "gold_min_seen", "Gold questions that a new worker answers, for pay, before any real task.", frozen=True
        ),
        Setting(
            "gold_rate",
            "Share of later judging tasks that are hidden gold. With no probation, 0 turns gold off.",
            frozen=True,
        ),
        Setting("gold_max_miss", "A worker who misses more than this share of gold is excluded.", frozen=True),
        Setting(
            "gold_clean_start",
            "Probation ends after this many answers if all are right, and as soon as failing is certain. "
            "Empty always takes the whole probation.",
            frozen=True,
            on_job_page=False,
        ),
        Setting(
            "gold_on_every_page", "If off, trusted writers get it at the gold rate.", frozen=True, on_job_page=False
        ),
        Setting(
            "harvest_gold",
            "A campaign's unanimous verdicts become hidden gold, and a run of misses excludes even after a good start.",
            frozen=True,
            on_job_page=False,
            was=False,
        ),
        Setting("starter_gold", "Use the bundled, model-labelled English gold units where they fit.", frozen=True),
    ),
    "Workers": (
        Setting("independence", frozen=True, on_job_page=False, see="method.md#independence", was="own_text"),
        Setting(
            "check_writers",
            "Someone whose texts keep failing gets no more writing. People practise a kind of task when they first "
            "do it, so those who only write have no probation.",
            frozen=True,
            on_job_page=False,
            see="method.md#writers",
            was=False,
        ),
        Setting(
            "crowd_size",
            "How many people you expect to take part. Launch refuses fewer than the smallest crowd.",
            published=False,
        ),
        Setting(
            "lease_minutes",
            "How long a worker may hold one task. Working on it extends that, up to three times.",
            label="Minutes for a task",
            published=False,
        ),
        Setting(
            "declaration",
            "A statement that newcomers must confirm, such as: I am a native speaker of English.",
            published=False,
            rehearsed=False,
            on_job_page=False,
        ),
        Setting(
            "anonymise_after_days",
            "So many days after it finishes, workers' ids, names and comments are removed. The consent page says so.",
            published=False,
            rehearsed=False,
            see="ethics.md#the-end-of-a-study",
        ),
    ),
    "Outside help": (
        Setting("no_ai_notice", "The consent page and each task say so.", rehearsed=False, was=False),
        Setting("block_paste", "Copying from the page, dictation and IMEs still work.", rehearsed=False, was=False),
        Setting(
            "record_signals",
            "The consent page says so. Keystrokes are never recorded.",
            published=False,
            rehearsed=False,
        ),
    ),
    PAY: (
        Setting(
            "prices",
            "A decimal string for each kind of task, to six places. "
            "One left out is 0; for check, the sum of the two questions'.",
            published=False,
        ),
        Setting("currency", "A three-letter code.", frozen=True, published=False),
        Setting(
            "fee",
            "The share that the platform adds to every payment, such as 0.333. Choosing Prolific fills in its fee.",
            published=False,
        ),
        Setting("budget", "Spending never passes it, fee included. Empty is no limit.", published=False),
    ),
    ELSEWHERE: (
        Setting(
            "texts",
            "The consent text and each kind's instructions, in Markdown, and each kind's question.",
            published=False,
            see="#texts",
        ),
        Setting(
            "questions",
            "Asked before or after the work. An answer can screen a person out. Edit them on the Recruiting tab.",
            published=False,
            rehearsed=False,
            see="ethics.md#questions-for-workers",
        ),
        Setting(
            "licence",
            "A Hugging Face licence identifier. Choose it on the Corpus tab.",
            published=False,
            rehearsed=False,
            see="exports.md#details-of-publication",
        ),
    ),
}
SETTINGS = {setting.name: setting for group in GROUPS.values() for setting in group}
