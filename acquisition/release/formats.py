"""Every download of a campaign: those of `exports.formats`, where a new one belongs, and the release."""

from acquisition.exports.formats import TABLE, Format
from acquisition.release.building import build

RELEASE = Format(
    "release.zip",
    "release",
    "application/zip",
    build,
    "The corpus, ready to publish: splits, votes, a dataset card and Croissant metadata.",
    endings=(".zip",),
)
FORMATS = {each.file: each for each in (*TABLE, RELEASE)}
