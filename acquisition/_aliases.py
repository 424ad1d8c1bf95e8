"""Released names that have moved. Programs may go on using them; Retold's own code does not.

Each key is an old name under `acquisition`, and its value is where that is now. A name listed on its own wins over
the line for its module.
"""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

MOVED = {
    "access": "accounts.access",
    "accounts": "accounts.signing_in",
    "batching": "db.batching",
    "campaign_file": "setup.campaign_file",
    "campaign_gold": "campaigns.gold",
    "campaigns": "campaigns.method",
    "copying": "setup.copying",
    "demo": "simulation.demo",
    "describing": "describing.pairs",
    "description_errand": "describing.errand",
    "erasure": "recruiting.erasure",
    "error_pages": "config.error_pages",
    "estimates": "campaigns.estimates",
    "exports": "campaigns.exports",
    "filters": "campaigns.filters",
    "health": "config.health",
    "instructions": "campaigns.instructions",
    "launch_check": "setup.launch_check",
    "meaning_trial": "campaigns.meaning_trial",
    "paying": "recruiting.paying",
    "presets": "setup.presets",
    "prolific_studies": "recruiting.prolific",
    "reconciling": "campaigns.reconciling",
    "recruiting": "recruiting.ways_in",
    "rewards": "studies.rewards",
    "rounds": "campaigns.rounds",
    "snapshot": "db.consistent_read",
    "sources": "campaigns.sources",
    "starter": "campaigns.starter",
    "studies": "studies.lifecycle",
    "taxonomy": "models.taxonomy",
    "teams": "accounts.teams",
    "tokens": "accounts.api_tokens",
    "uploads": "setup.uploads",
    "verdicts": "campaigns.verdicts",
    "verifying": "campaigns.verifying",
    "webanno": "reading.webanno",
    "api.serializers:CampaignSerializer": "setup.serializers:CampaignSerializer",
    "api.serializers:FlagField": "setup.serializers:FlagField",
    "api.serializers:MoneyField": "setup.serializers:MoneyField",
    "api.serializers:StrictSerializer": "setup.serializers:StrictSerializer",
    "api.serializers:StudySerializer": "setup.serializers:StudySerializer",
    "background.errands:Progress": "models.study:Progress",
    "exports:BATCH": "db.batching:BATCH",
    "exports:CONTENT_TYPES": "downloads:CONTENT_TYPES",
    "exports:FORMULA_STARTS": "downloads:FORMULA_STARTS",
    "exports:LINES_A_PIECE": "downloads:LINES_A_PIECE",
    "exports:as_csv": "downloads:as_csv",
    "exports:download": "downloads:download",
    "exports:joined": "downloads:joined",
    "exports:json_line": "downloads:json_line",
    "jobs.reports:audit": "jobs.kinds.audit:figures",
    "jobs.reports:comparison": "jobs.kinds.comparison:figures",
    "jobs.results:audit_verdict": "jobs.kinds.audit:verdict",
    "jobs.results:given": "jobs.kinds.base:given",
    "jobs.results:majority": "jobs.kinds.base:majority",
    "jobs.results:preference": "jobs.kinds.comparison:preference",
    "prolific_studies:Bonuses": "recruiting._bonuses:Bonuses",
    "prolific_studies:bonuses_due": "recruiting._bonuses:bonuses_due",
    "prolific_studies:bonuses_received": "recruiting._bonuses:bonuses_received",
    "prolific_studies:participants": "recruiting._bonuses:participants",
    "prolific_studies:pay_bonuses": "recruiting._bonuses:pay_bonuses",
}
_ROOT = "acquisition."
_OLD_MODULES = {old.partition(":")[0] for old in MOVED}


def _look_up(old: str, name: str) -> Any:
    """The `__getattr__` of an old module."""
    module, _, new_name = MOVED.get(f"{old}:{name}", MOVED.get(old, "")).partition(":")
    here = vars(sys.modules[_ROOT + old])
    if name == "__all__":  # for `import *`
        own = [key.partition(":")[2] for key in MOVED if key.startswith(f"{old}:")]
        names = [*here, *own, *(vars(import_module(_ROOT + module)) if module else ())]
        return [each for each in names if not each.startswith("_")]
    # `from package import submodule` asks for the attribute first, and must get no answer here.
    is_submodule = "__path__" in here and PathFinder.find_spec(name, here["__path__"])
    if not module or is_submodule or name.startswith("__"):
        raise AttributeError(f"module {_ROOT + old!r} has no attribute {name!r}")
    return getattr(import_module(_ROOT + module), new_name or name)


class _StillThere(SourceFileLoader):
    """Loads a module or package that has kept its name, and lost some of what it held."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_look_up, self.name.removeprefix(_ROOT))
        super().exec_module(module)


class _Gone(Loader):
    """Gives the new module itself if all of the old one went there, so that patching either changes both."""

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.removeprefix(_ROOT)
        if any(key.startswith(f"{old}:") for key in MOVED):
            vars(module)["__getattr__"] = partial(_look_up, old)
        else:
            sys.modules[module.__name__] = import_module(_ROOT + MOVED[old])


class Finder(MetaPathFinder):
    def find_spec(self, fullname: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not fullname.startswith(_ROOT) or fullname.removeprefix(_ROOT) not in _OLD_MODULES:
            return None
        spec = PathFinder.find_spec(fullname, path)
        if spec is None or spec.origin is None:
            return ModuleSpec(fullname, _Gone())
        spec.loader = _StillThere(fullname, spec.origin)
        return spec
