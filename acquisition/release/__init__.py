"""`release.zip`: a campaign's corpus, ready to publish. `docs/exports.md` describes its files."""

from acquisition.release.building import build

__all__ = ["build"]
