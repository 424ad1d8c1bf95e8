"""What the later rounds bought, for `workbench/reports/gain.html`: on the dashboard, and beside Add a round."""

from typing import Any

from acquisition.admin.reports import pictures
from acquisition.reports import gain_table, shapes


def context(report: shapes.Report | None) -> dict[str, Any]:
    """A large campaign has no report until its first count is done."""
    if not report:
        return {"waits": True}
    if not gain_table.measured(report):
        return {"basis": report["basis"]}
    return {"sentence": gain_table.sentence(report), "chart": pictures.gain(report), "table": gain_table.table(report)}
