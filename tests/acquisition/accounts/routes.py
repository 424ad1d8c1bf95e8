"""Who may use each route. STUDY stands for `campaigns/{slug}` and `jobs/{slug}`, and * for any other parameter."""

import re
from typing import NamedTuple

from acquisition.release.formats import FORMATS
from tests.support import routes

# By (who may read, who may write). `anyone` gets nothing private; `link` needs a key that cannot be guessed.
_TABLE = {
    ("anyone", "anyone"): "/ /healthz /api/v1/schema/ /api/v1/docs/ /admin/login/ /admin/password_reset/",
    ("link", "link"): "/w/*/ /i/*/ /r/*/ /admin/join/*/ /admin/welcome/*/ /admin/reset/*/*/",
    ("worker", "worker"): "/work/*/ /work/*/withdraw/ /work/*/texts/",
    ("researcher", "researcher"): """
        /admin/ /admin/tokens/ /admin/new-campaign/ /admin/new-campaign/from-file/ /admin/new-job/
        /admin/describe/ /admin/describe/reports/ /admin/logout/ /admin/password_change/ /admin/password_change/done/
        /admin/search/ /admin/autocomplete/ /admin/jsi18n/ /admin/r/*/*/ /admin/*
        /api/v1/campaigns/ /api/v1/jobs/ /api/v1/campaign-files/ /admin/account/
    """,
    ("maker", "maker"): "/admin/tokens/*/revoke/ /admin/describe/reports/*/progress/ /admin/describe/reports/*/delete/",
    ("superuser", "superuser"): """
        /admin/*/ /admin/auth/user/ /admin/auth/user/add/ /admin/auth/user/*/ /admin/auth/user/*/change/
        /admin/auth/user/*/password/ /admin/auth/user/*/history/
    """,
    ("nobody", "nobody"): "/admin/auth/user/*/delete/",
    ("viewer", "viewer"): "/admin/STUDY/setup/preview/*/ /admin/STUDY/notifications/test-mail/",
    ("viewer", "editor"): """
        /admin/STUDY/ /admin/STUDY/texts/ /admin/STUDY/chains/ /admin/STUDY/chains/*/ /admin/STUDY/chains/*/end/
        /admin/STUDY/corpus/ /admin/STUDY/corpus/* /admin/STUDY/download/*
        /admin/STUDY/setup/ /admin/STUDY/setup/sources/ /admin/STUDY/setup/sources/remove/
        /admin/STUDY/setup/instructions/ /admin/STUDY/setup/gold-and-pay/ /admin/STUDY/setup/gold/
        /admin/STUDY/setup/gold/off/ /admin/STUDY/setup/launch/ /admin/STUDY/setup/rehearse/
        /admin/STUDY/setup/rehearsals/*/cancel/ /api/v1/STUDY/rehearsals/*/cancel/
        /admin/STUDY/setup/settings/ /admin/STUDY/setup/clone/ /admin/STUDY/setup/campaign.json
        /admin/STUDY/review/ /admin/STUDY/review/*/ /admin/STUDY/paraphrases/*/ruling/
        /admin/STUDY/stalls/ /admin/STUDY/stalls/*/decide/ /admin/STUDY/workers/ /admin/STUDY/workers/*/
        /admin/STUDY/gold/ /admin/STUDY/log/ /admin/STUDY/recruiting/ /admin/STUDY/pay/
        /admin/STUDY/reported/ /admin/STUDY/reported/*/
        /api/v1/STUDY/reported/ /api/v1/STUDY/reported/*/keep/ /api/v1/STUDY/reported/*/retire/
        /admin/STUDY/top-up/ /admin/STUDY/top-up/stop/ /admin/STUDY/paraphrases/
        /api/v1/STUDY/top-up/ /api/v1/STUDY/top-up/short/ /api/v1/STUDY/paraphrases/*/correction/
        /admin/STUDY/pairs/ /admin/STUDY/pairs/*/ /admin/STUDY/notifications/
        /admin/STUDY/machines/ /admin/STUDY/machines/candidates/ /admin/STUDY/machines/*/

        /api/v1/STUDY/candidates/ /api/v1/STUDY/candidates/*/
        /api/v1/STUDY/writers/ /api/v1/STUDY/writers/*/ /api/v1/STUDY/writers/*/try/
        /api/v1/STUDY/ /api/v1/STUDY/launch/ /api/v1/STUDY/pause/ /api/v1/STUDY/resume/ /api/v1/STUDY/close/
        /api/v1/STUDY/release-brake/ /api/v1/STUDY/restore/ /api/v1/STUDY/anonymise/
        /api/v1/STUDY/rotate-link/ /api/v1/STUDY/sources/ /api/v1/STUDY/remove-sources/ /api/v1/STUDY/gold/
        /api/v1/STUDY/report/
        /api/v1/STUDY/chains/*/ /api/v1/STUDY/clone/ /api/v1/STUDY/campaign.json /api/v1/STUDY/launch-check/
        /api/v1/STUDY/rehearsals/ /api/v1/STUDY/rehearsals/*/
        /api/v1/STUDY/pairs/ /api/v1/STUDY/draw/ /api/v1/STUDY/results.csv /api/v1/STUDY/results.jsonl
        /api/v1/STUDY/invitations/ /api/v1/STUDY/invitations/revoke/ /api/v1/STUDY/pay/ /api/v1/STUDY/payouts/
        /api/v1/STUDY/payouts/*/settle/ /api/v1/STUDY/workers/*/bonus/ /api/v1/STUDY/workers/*/erase/
        /api/v1/STUDY/review/ /api/v1/STUDY/paraphrases/*/ruling/ /api/v1/STUDY/paraphrases/*/gold/
        /api/v1/STUDY/sources/*/end/ /api/v1/STUDY/add-round/ /api/v1/STUDY/stalls/ /api/v1/STUDY/stalls/*/decide/
        /api/v1/STUDY/workers/ /api/v1/STUDY/workers/*/ /api/v1/STUDY/workers/*/exclude/
        /api/v1/STUDY/workers/*/stop-writing/ /api/v1/STUDY/workers/*/allow-writing/
        /api/v1/STUDY/workers/*/follow-verdicts/
        /api/v1/STUDY/workers/*/reinstate/ /api/v1/STUDY/workers/*/follow-gold/
        /api/v1/STUDY/gold-units/ /api/v1/STUDY/gold-units/*/retire/ /api/v1/STUDY/log/
        /api/v1/STUDY/effects/ /api/v1/STUDY/publication/ /api/v1/STUDY/events/ /api/v1/STUDY/deliveries/
    """,
    # Pages that only confirm a change, and whatever shows platform ids or links that let people in.
    ("editor", "editor"): """
        /admin/STUDY/recruiting/questions/ /admin/STUDY/recruiting/questions/*/ /admin/STUDY/recruiting/new-question/
        /admin/STUDY/workers.jsonl /api/v1/STUDY/workers.jsonl /admin/STUDY/ending/
        /admin/STUDY/restore/ /admin/STUDY/paraphrases/*/correction/
        /admin/STUDY/do/*/ /admin/STUDY/setup/sources/*/ /admin/STUDY/paraphrases/*/gold/ /admin/STUDY/add-round/
        /admin/STUDY/gold/*/retire/ /admin/STUDY/recruiting/invitations.csv /admin/STUDY/recruiting/platform/*/
        /admin/STUDY/recruiting/prolific/start/ /admin/STUDY/recruiting/prolific/launch/
        /admin/STUDY/recruiting/prolific/ /admin/STUDY/recruiting/prolific/publish/
        /admin/STUDY/recruiting/prolific/submissions/ /admin/STUDY/pay/*/ /admin/STUDY/pay/*.csv
        /admin/STUDY/workers/*/record/ /admin/STUDY/workers/*/erase/ /admin/STUDY/delete/
        /admin/STUDY/webhooks/*/take-over/ /api/v1/STUDY/webhooks/*/take-over/
        /admin/STUDY/webhooks/*/test/ /admin/STUDY/webhooks/*/delete/ /admin/STUDY/machines/*/drop/
        /api/v1/STUDY/webhooks/ /api/v1/STUDY/webhooks/*/ /api/v1/STUDY/webhooks/*/test/
        /admin/STUDY/recruiting/invitations/ /admin/STUDY/recruiting/prolific/autopilot/
        /api/v1/STUDY/invitations.csv /api/v1/STUDY/recruiter/ /api/v1/STUDY/payouts/*/payout.csv
        /api/v1/STUDY/prolific/ /api/v1/STUDY/prolific/token/ /api/v1/STUDY/prolific/draft/
        /api/v1/STUDY/prolific/price/ /api/v1/STUDY/prolific/publish/ /api/v1/STUDY/prolific/places/
        /api/v1/STUDY/prolific/pause/ /api/v1/STUDY/prolific/resume/ /api/v1/STUDY/prolific/stop/
        /api/v1/STUDY/prolific/refresh/ /api/v1/STUDY/prolific/submissions/ /api/v1/STUDY/prolific/approve/
        /api/v1/STUDY/prolific/bonuses/ /api/v1/STUDY/prolific/autopilot/ /api/v1/STUDY/payouts/*/received/
    """,
    ("viewer", "owner"): "/admin/STUDY/team/ /api/v1/STUDY/team/ /api/v1/STUDY/team/*/",
    ("owner", "owner"): "/api/v1/STUDY/team-invitations/ /api/v1/STUDY/team-invitations/*/",
}
RULES = {key: rule for rule, keys in _TABLE.items() for key in keys.split()}
RULES |= {f"/api/v1/STUDY/{name}": ("viewer", "editor") for name in FORMATS}


class Route(NamedTuple):
    path: str  # with parameters in braces
    method: str

    @property
    def key(self):
        return re.sub(r"{\w+}", "*", re.sub(r"(campaigns|jobs)/{slug}", "STUDY", self.path))

    @property
    def needs(self):
        return RULES[self.key][self.method != "get"]


def walk():
    return [Route(*route) for route in routes.walk()]
