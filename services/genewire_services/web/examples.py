"""A call to copy for each route. It is declared with the route, and so travels in the OpenAPI schema."""

import json
import shlex
from typing import Any

_KEY = "x-example"
PMID, PMCID = "{pmid}", "{pmcid}"
"""They stand for articles that the index has."""


def example(url: str, **body: object) -> dict[str, Any]:
    """For a route's `openapi_extra`."""
    return {_KEY: {"url": url, "body": body}}


def curl_command(operation: dict[str, Any], base_url: str, pmid: int | str, pmcid: str) -> str:
    url, body = operation[_KEY]["url"], operation[_KEY]["body"]
    words = ["curl", base_url.rstrip("/") + url]
    if "security" in operation:
        words += ["-H", "Authorization: Bearer TOKEN"]
    if body:
        text = json.dumps(body, ensure_ascii=False).replace(f'"pmid": "{PMID}"', f'"pmid": {PMID}')
        words += ["-H", "Content-Type: application/json", "-d", text]
    return shlex.join(word.replace(PMID, str(pmid)).replace(PMCID, pmcid) for word in words)
