"""What simulated workers know: which texts are good, and which rewrites are still unused."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import scoring
from acquisition.models import CHECK, Campaign
from acquisition.simulation import rewriting, writing_rules
from hits.kinds import check_form
from hits.models import Hit
from hits.texts import text

_TRIES = 30  # at a text that is still new once it follows the page's rules


class World:
    def __init__(self, campaign: Campaign, rewrites: Mapping[str, Sequence[str]]) -> None:
        units: Any = Hit.objects.filter(pool=campaign.pk, topic=None).values_list("payload", "expected")
        self._gold = {(payload["a"], payload.get("b")): check_form.word(expected) for payload, expected in units}
        self._unused = {scoring.token_key(source): list(texts) for source, texts in rewrites.items()}
        self._checks_grammar = campaign.check_grammar
        self._source_of: dict[str, str] = {}
        self._used: dict[str, set[str]] = defaultdict(set)
        self._ungrammatical: set[str] = set()
        self._changed: set[str] = set()
        for texts in campaign.sentences.values_list("chain__source", "text"):
            source, key = map(scoring.token_key, texts)
            self._source_of[key] = source
            self._used[source].add(key)

    def truth(self, a: str, b: str | None) -> bool:
        """Whether `a` is grammatical or, given `b`, whether they mean the same."""
        if (a, b) in self._gold:
            return self._gold[a, b] == "yes"
        return (
            scoring.token_key(a) not in self._ungrammatical if b is None else scoring.token_key(b) not in self._changed
        )

    def answer(self, kind: str, a: str, b: str | None, rng: random.Random, *, right: bool) -> str:
        """A judge's answer on a page of this kind. A wrong one passes a faulty text, or fails a good one."""
        true = "yes" if self.truth(a, b) else "no"
        if kind == CHECK and b:
            true = self._gold.get((a, b), true if self.truth(b, None) else "ungrammatical")
        if right or true != "yes":
            return true if right else "yes"
        return rng.choice(["no", "ungrammatical"]) if kind == CHECK else "no"

    def rewrite(
        self, shown: str, rng: random.Random, *, spoil: bool = False, rules: writing_rules.Rules | None = None
    ) -> str:
        """A text that is new to its chain. Meaning that the input has lost stays lost."""
        shown_key = scoring.token_key(shown)
        source = self._source_of.get(shown_key, shown_key)
        used = self._used[source]
        used.update([source, shown_key])
        obey = (rules or writing_rules.Rules()).obey
        draft = self._replay(source) or rewriting.rewrite(shown, rng, used)
        for _ in range(_TRIES):
            if scoring.token_key(written := obey(draft)) not in used:
                break
            used.add(scoring.token_key(draft))
            draft = rewriting.rewrite(shown, rng, used)
        faults = self._changed if shown_key in self._changed else None
        if spoil:
            garbled = self._ungrammatical if self._checks_grammar else self._changed
            spoiler, spoilt = rng.choice([(rewriting.garble, garbled), (rewriting.drop_detail, self._changed)])
            if scoring.token_key(bad := obey(spoiler(written, rng))) not in used:
                written, faults = bad, spoilt
        key = scoring.token_key(written)
        used.add(key)
        self._source_of[key] = source
        if faults is not None:
            faults.add(key)
        return written

    def _replay(self, source: str) -> str | None:
        unused = self._unused.get(source, [])
        while unused:
            written = unused.pop(0)
            usable = len(written) <= text.LONGEST and scoring.tokenize(written)
            if usable and scoring.token_key(written) not in self._used[source]:
                return written
        return None
