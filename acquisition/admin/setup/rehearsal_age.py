"""Whether a rehearsal is still true of its campaign, which may have been edited since."""

from acquisition.models import Campaign, Errand

_PARTS = {
    "add_sources": "sources",
    "remove_sources": "sources",
    "add_gold": "gold",
    "retire_gold": "gold",
    "make_gold": "gold",
    "add_round": "rounds",
    "set_recruiter": "sittings",
}


def changed_since(campaign: Campaign, rehearsal: Errand) -> list[str]:
    """What the log shows to have changed, in the pages' words."""
    rehearsed = {name for name, setting in campaign.settings().items() if setting.rehearsed}
    fields = {field.name: str(field.verbose_name) for field in Campaign._meta.fields if field.name in rehearsed}
    changed = set()
    for action in campaign.actions.filter(at__gt=rehearsal.created_at, verb__in=["change_settings", *_PARTS]):
        if action.verb == "change_settings":
            changed |= {fields[name] for name in action.detail["fields"] if name in fields}
        elif action.detail.get("added") != 0:
            changed.add(_PARTS[action.verb])
    return sorted(changed)
