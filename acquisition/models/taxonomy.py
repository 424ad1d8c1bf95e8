"""What a campaign counts as a paraphrase.

The tasks are those of Gohsen, Hagen, Potthast and Stein (2024), "Task-Oriented Paraphrase Analytics",
section 3, with compression and expansion offered separately. The goals and examples are this project's.
Workers read both, so they have translations in `locale/`.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Task:
    """A reason to paraphrase.

    `relation` is what judges are asked for: the same meaning, or a similar one. `goal` tells the worker how
    to rewrite, and `example` is a text with its rewrite. `starter_equivalence` says whether the starter
    equivalence gold, where any dropped detail is a no, fits the judges' question.
    """

    key: str
    label: str
    relation: Literal["same", "similar"]
    goal: str
    example: tuple[str, str]
    starter_equivalence: bool

    @property
    def keeps_details(self) -> bool:
        """Whether a rewrite that lacks a number or a name, or is much shorter, has probably gone wrong."""
        return self.relation == "same" and self.key not in ("compression", "copy_editing")


def _same(key: str, label: str, goal: str, text: str, rewrite: str) -> Task:
    return Task(key, label, "same", goal, (text, rewrite), starter_equivalence=True)


def _similar(key: str, label: str, goal: str, text: str, rewrite: str) -> Task:
    return Task(key, label, "similar", goal, (text, rewrite), starter_equivalence=False)


_ALL = (
    _same(
        "paraphrase",
        "Plain paraphrase",
        "Say the same thing in different words. Keep every fact, and add none.",
        "A storm destroyed the old wooden pier in 1903.",
        "In 1903, the old timber pier was wrecked by a storm.",
    ),
    _same(
        "copy_editing",
        "Copy editing",
        "Remove whatever gets in the reader's way, such as repetition or clumsy wording. Keep every fact.",
        "The museum is a museum that is open on each and every day of the week.",
        "The museum is open every day of the week.",
    ),
    _same(
        "coherence",
        "Improvement of coherence",
        "Rewrite the text so that each part leads clearly to the next. Keep every fact, and add none.",
        "The road was closed. Flooding was the reason. The river had flooded it.",
        "The river had flooded the road, so the road was closed.",
    ),
    _same(
        "simplification",
        "Text simplification",
        "Use easier words and simpler grammar. You may split the sentence, but keep every fact.",
        "The bridge, constructed in 1920, requires extensive repairs.",
        "The bridge was built in 1920. It needs a lot of repairs.",
    ),
    _same(
        "compression",
        "Sentence compression",
        "Say the same thing in fewer words. Keep every fact.",
        "The walls of the castle are made out of stone that comes from the local area.",
        "The castle's walls are of local stone.",
    ),
    _same(
        "expansion",
        "Sentence expansion",
        "Say the same thing at greater length, spelling out what the words imply. Add no new facts.",
        "Owls hunt nocturnally.",
        "Owls go out in search of their prey during the hours of the night.",
    ),
    _same(
        "data_augmentation",
        "Data augmentation",
        "Write another way in which someone might say exactly this. Keep every detail.",
        "Book a table for two at seven tonight.",
        "Reserve a table for two people for seven this evening.",
    ),
    _same(
        "adversarial_example",
        "Adversarial example generation",
        "Use wording or word order that might confuse a computer. A person must still read the same meaning.",
        "The film was dull from start to finish.",
        "Not for one moment did the film stop being dull.",
    ),
    _same(
        "steganography",
        "Linguistic steganography",
        "Change some words so naturally that no reader would suspect an edit. Keep the meaning exactly.",
        "The shop shuts early on most Fridays.",
        "The store closes early on most Fridays.",
    ),
    _same(
        "acrostification",
        "Acrostification",
        "Rewrite the text so that the first letters of its parts spell a word. Keep the meaning.",
        "The waves are rising, the boats are all back, and the harbour is closed.",
        "Swells are rising; Every boat is back; Access to the harbour is closed.",
    ),
    _same(
        "watermarking",
        "Natural language watermarking",
        "Work a pattern of your own into the wording, such as always putting the time first. "
        "Keep the meaning, and keep it natural.",
        "The ferry leaves at noon and returns at six.",
        "At noon the ferry leaves, and at six it returns.",
    ),
    _same(
        "style_adjustment",
        "Style adjustment",
        "Change the tone, for example to be more polite or more formal. Keep what is said.",
        "Send me the report by Monday.",
        "Would you please send me the report by Monday?",
    ),
    _same(
        "author_obfuscation",
        "Author obfuscation",
        "Replace the writer's typical words and habits, so that nobody could tell who wrote it. Keep the meaning.",
        "Frightfully cold it was, that winter, frightfully cold.",
        "That winter was extremely cold.",
    ),
    _same(
        "plagiarism",
        "Plagiarizing",
        "Restate the text as if the idea were your own, so that it does not look copied. Keep every fact.",
        "Cities grow fastest where rivers meet the sea.",
        "Urban growth is quickest where a river enters the sea.",
    ),
    _same(
        "style_transfer",
        "Style transfer",
        "Rewrite the text in a clearly different style, such as that of another period or genre. Keep the meaning.",
        "Hey, where are you off to so late?",
        "Pray, whither goest thou at so late an hour?",
    ),
    _similar(
        "context_change",
        "Context change",
        "Rewrite the text to suit a different setting, such as a sign or a news report. Keep most of its meaning.",
        "The cliff path has been unsafe since last week's landslide.",
        "Danger: landslide. Keep off the cliff path.",
    ),
    _similar(
        "image_recaptioning",
        "Image recaptioning",
        "Write a new caption for the same picture, as if it appeared in a different article. Keep its main subject.",
        "Fishing boats in a harbour at sunrise.",
        "A fishing fleet lies in port early in the morning.",
    ),
    _similar(
        "positive_reframing",
        "Positive reframing",
        "Say it from a positive point of view, without denying the original message.",
        "I failed my driving test again.",
        "I have not passed my driving test yet, but each try teaches me something.",
    ),
    _similar(
        "localization",
        "Text localization",
        "Adapt the text for readers of another region, culture or age. Keep the main message.",
        "The gas station is about a mile down the highway.",
        "The petrol station is about one and a half kilometres along the main road.",
    ),
    _similar(
        "conversational_interaction",
        "Conversational interaction",
        "Say it back as you would in a conversation, to show that you have understood. Keep the main message.",
        "I can't get anything done with all this noise.",
        "So the noise is keeping you from your work.",
    ),
    _similar(
        "argument_repetition",
        "Argument repetition",
        "Make the same point again in fresh words, as if to persuade someone who is not yet convinced.",
        "The town needs more cycle lanes.",
        "Cyclists here have too few lanes, and that has to change.",
    ),
    _similar(
        "question_dodging",
        "Question dodging",
        "Restate the question as a remark that acknowledges it without answering it.",
        "When will the library reopen?",
        "The date of the library's reopening is an important matter.",
    ),
    _similar(
        "rogerian_rhetoric",
        "Application of Rogerian rhetoric",
        "Restate the opinion fairly, as a respectful opponent would, and bring out its strongest point.",
        "Cars should be banned from the centre because they foul the air.",
        "You want a centre without cars because clean air matters to everyone.",
    ),
    _similar(
        "utterance_clarification",
        "Utterance clarification",
        "Say it again more clearly, as if the listener had not understood the first time.",
        "We're off at quarter to.",
        "I said that we leave fifteen minutes before the hour.",
    ),
    _similar(
        "entailment",
        "Textual entailment generation",
        "Write a sentence that must be true if the text is true. You may leave details out, but add none.",
        "Three brown horses are grazing beside the river.",
        "Some animals are feeding near water.",
    ),
    _similar(
        "information_disguise",
        "Information disguise",
        "Reword the text so thoroughly that a search engine could not find the original. Keep the main message.",
        "I have not slept properly since I started night shifts.",
        "Working overnight has ruined my rest.",
    ),
    _similar(
        "query_suggestion",
        "Query suggestion and expansion",
        "Write another search query that someone looking for the same thing might type.",
        "why leaves turn red",
        "what makes tree leaves change colour in autumn",
    ),
)

TASKS: dict[str, Task] = {task.key: task for task in _ALL}

CHOICES: list[tuple[str, list[tuple[str, str]]]] = [
    (heading, [(task.key, task.label) for task in _ALL if task.relation == relation])
    for relation, heading in (("same", "Same meaning"), ("similar", "Similar meaning"))
]
