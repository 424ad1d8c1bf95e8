"""Log lines, less whatever would let a reader in or tell them who a worker is."""

import logging
import re

_PRIVATE = re.compile(
    "|".join(
        [
            r"(?:(?<=/[wir]/)|(?<=/work/))[\w-]{20,}",  # links that let people in
            r"(?<=/admin/welcome/)[^\s/]+",
            r"(?<=/admin/reset/)[^\s/]+/[^\s/]+",
            r"(?<=whsec_)[\w+/=]+",  # a webhook's secret
            r"(?<=\?)[^\s=?]+=\S*",  # a query, which carries platform ids
            r"(?<=ip=)\S+",  # gunicorn names the sender of a malformed request
            r"(?<=://)[^\s/@]+(?=@)",  # a password in a URL
            r"(?<=DETAIL:  ).*",  # PostgreSQL quotes the row that broke a constraint
            r"(?:(?<=Token )|(?<=Bearer ))[\w.-]{16,}",
            r"\b[0-9a-fA-F]{24,}\b",  # API tokens, and Prolific's ids
        ]
    )
)


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _PRIVATE.sub("[hidden]", super().format(record))
