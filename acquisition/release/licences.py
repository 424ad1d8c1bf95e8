"""The licence ids that the Hugging Face Hub takes (huggingface.co/docs/hub/repositories-licenses), with addresses."""

from typing import NamedTuple

from anyascii import anyascii
from django.utils.text import slugify

OTHER = "other"
_CREATIVE_COMMONS = {
    "by": "4.0 3.0 2.5 2.0",
    "by-sa": "4.0 3.0",
    "by-nc": "4.0 3.0 2.0",
    "by-nc-sa": "4.0 3.0 2.0",
    "by-nd": "4.0",
    "by-nc-nd": "4.0 3.0",
}
# The Hub's id is SPDX's in lower case.
_SPDX = (
    "CDLA-Permissive-2.0 CDLA-Permissive-1.0 CDLA-Sharing-1.0 etalab-2.0 Apache-2.0 MIT AFL-3.0 AGPL-3.0 Artistic-2.0 "
    "BSD-2-Clause BSD-3-Clause BSD-3-Clause-Clear BSL-1.0 ECL-2.0 EPL-1.0 EPL-2.0 EUPL-1.1 GPL-2.0 GPL-3.0 ISC "
    "LGPL-2.1 LGPL-3.0 LPPL-1.3c MPL-2.0 MS-PL NCSA OFL-1.1 OSL-3.0 PostgreSQL Unlicense WTFPL Zlib"
)
_RENAMED = {"odc-by": "ODC-By-1.0", "odbl": "ODbL-1.0", "pddl": "PDDL-1.0", "c-uda": "C-UDA-1.0", "lgpl-lr": "LGPLLR"}
# Families of licences, and those made for one model: no single address stands for them.
_NO_ADDRESS = (
    "cc bsd gfdl gpl lgpl openrail openrail++ bigcode-openrail-m bigscience-bloom-rail-1.0 bigscience-openrail-m "
    "creativeml-openrail-m deepfloyd-if-license gemma llama2 unknown"
)
ADDRESSES = {
    **{
        f"cc-{terms}-{version}": f"https://creativecommons.org/licenses/{terms}/{version}/"
        for terms, versions in _CREATIVE_COMMONS.items()
        for version in versions.split()
    },
    "cc0-1.0": "https://creativecommons.org/publicdomain/zero/1.0/",
    **{
        name: f"https://spdx.org/licenses/{spdx}.html"
        for name, spdx in (_RENAMED | {spdx.lower(): spdx for spdx in _SPDX.split()}).items()
    },
    **dict.fromkeys([*_NO_ADDRESS.split(), OTHER], ""),
}


class Licence(NamedTuple):
    id: str  # one that the Hub takes
    name: str
    url: str  # empty if nobody has given one

    @property
    def header(self) -> dict[str, str]:
        """Its entries in a dataset card's metadata."""
        if self.id != OTHER:
            return {"license": self.id}
        name = slugify(anyascii(self.name).replace(".", " ")).replace("_", "-")
        return {"license": OTHER, "license_name": name or "custom", "license_link": self.url}


def read(text: str, url: str = "") -> Licence:
    """Any text is a licence. It is one of the Hub's if only case and spaces differ, as in "CC BY 4.0"."""
    spelt = "-".join(text.lower().split())
    if spelt in ADDRESSES:
        return Licence(spelt, spelt, ADDRESSES[spelt] or url)
    return Licence(OTHER, text, url)
