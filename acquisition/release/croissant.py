"""croissant.json: MLCommons Croissant 1.0 metadata, with a record set for each Parquet table."""

from typing import Any
from urllib.parse import quote

from acquisition.release import methods
from acquisition.release.facts import Facts, Table

_TERMS = (
    *("citeAs", "column", "extract", "field", "fileObject", "fileProperty", "fileSet", "format", "includes"),
    *("isLiveDataset", "jsonPath", "key", "md5", "parentField", "path", "recordSet", "references", "regex"),
    *("repeated", "replace", "separator", "source", "subField", "transform", "equivalentProperty", "samplingRate"),
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _TERMS},
}
_TYPES = {"int64": "sc:Integer", "float64": "sc:Float", "bool": "sc:Boolean", "string": "sc:Text"}


def metadata(facts: Facts, checksums: dict[str, str]) -> dict[str, Any]:
    paths = [table.path for table in facts.tables] + facts.job_files
    return {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": facts.campaign.slug,
        "alternateName": facts.name,
        "description": " ".join([*methods.warnings(facts), *methods.paragraph(facts)]),
        "license": facts.terms.url or facts.terms.name,
        **_publication(facts),
        "inLanguage": facts.campaign.language,
        "keywords": ["paraphrase", facts.campaign.task],
        "distribution": [
            {
                "@type": "cr:FileObject",
                "@id": path,
                "name": path,
                "contentUrl": path,
                "encodingFormat": "application/jsonlines" if path in facts.job_files else "application/x-parquet",
                "sha256": checksums[path],
            }
            for path in paths
        ],
        "recordSet": [_record_set(table) for table in facts.tables],
    }


def _publication(facts: Facts) -> dict[str, Any]:
    """Croissant requires the first three, but only the researcher knows them."""
    given = facts.publication
    creators = {"sc:Person": given.creators, "sc:Organization": given.organisations}
    found = {
        "url": given.url,
        "creator": [{"@type": kind, "name": name} for kind, names in creators.items() for name in names],
        "datePublished": given.date_published and given.date_published.isoformat(),
        "creditText": given.source_credit,
        "rai:dataCollection": given.ethics,
    }
    return {name: value for name, value in found.items() if value}


def _record_set(table: Table) -> dict[str, Any]:
    name = f"{table.config}_{table.split}" if "split" in table.columns else table.config
    fields = []
    for column, about in table.columns.items():
        field = {"@type": "cr:Field", "@id": f"{name}/{quote(column, safe='')}", "name": column}
        source = {"fileObject": {"@id": table.path}, "extract": {"column": column}}
        parts = [
            field
            | {"@id": f"{field['@id']}/{part}", "name": part, "dataType": _TYPES[dtype]}
            | {"source": source | {"transform": {"jsonPath": part}}}
            for part, dtype in (about.parts or {}).items()
        ]
        values = {"repeated": True, "subField": parts} if parts else {"dataType": _TYPES[about.dtype], "source": source}
        fields.append({**field, "description": about.meaning, **values})
    return {"@type": "cr:RecordSet", "@id": name, "name": name, "field": fields}
