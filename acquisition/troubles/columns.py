"""What speaks against a launch in the columns that the settings name."""

from collections.abc import Collection

from acquisition.campaigns import gold, payloads
from acquisition.campaigns.utterances.source_columns import OF_PRESET, absent
from acquisition.db import batching
from acquisition.models import MEANING, WRITE, Campaign
from acquisition.troubles.finding import Estimate
from hits.templatetags.shown import REFERENCE


def warnings(campaign: Campaign, estimate: Estimate) -> list[str]:
    found, gone, group = [], absent(campaign), campaign.group_column
    rows = batching.in_batches(campaign.chains.values("id", "extra")) if group and group not in gone else ()
    if ungrouped := sum(not row["extra"].get(group) for row in rows):
        found.append(f"Sources with no “{group}”: {ungrouped:,}. They will be one group, with no name.")
    if (name := OF_PRESET.get(campaign.material)) in gone and campaign.chains.exists():
        found.append(f"No source has the column “{name}”, so the launch drops it. Name yours under More settings.")
    judges = payloads.shown_columns(campaign)
    for kind, shown in ((WRITE, set(judges) - set(campaign.judge_columns)), (MEANING, set(judges))):
        for quoted in sorted(set(REFERENCE.findall(campaign.texts.get(f"{kind}_question", ""))) - shown):
            found.append(f"The {kind} question has {{{quoted}}}, but that page shows no such column to fill it.")
    found += _long_quotations(campaign, judges)
    units = gold.own(campaign) if campaign.state == Campaign.State.DRAFT and campaign.uses_gold else []
    if misfits := sum(not gold.fits(campaign, unit) for unit in units):
        found.append(
            f"Of your gold units, {misfits:,} lack a column that judges see, or do not fit how grammar is checked. "
            "The launch retires them."
        )
    return found


def _long_quotations(campaign: Campaign, shown: Collection[str]) -> list[str]:
    """Judged by the first sources. A worked solution without a marked final answer would fill the heading."""
    quoted = set(REFERENCE.findall(campaign.texts.get(f"{MEANING}_question", ""))).intersection(shown)
    rows = list(campaign.chains.order_by("id").values_list("extra", flat=True)[:200]) if quoted else []
    return [
        f"The {MEANING} question quotes “{name}”, which is too long for a heading. Quote a column with only the final "
        "answer, or none."
        for name in sorted(quoted)
        if any(len(payloads.cell(campaign, row, name)) > 120 for row in rows)
    ]
