"""Formats findings as GitHub annotations or SARIF."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import kmgen
from kmgen.checks.engine import rule_module
from kmgen.core.finding import RULES, Finding
from kmgen.core.text import truncate
from kmgen.github.log import command
from kmgen.notes.markup import address

_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def render(findings: Sequence[Finding], style: str) -> str:
    return as_sarif(findings) if style == "sarif" else as_annotations(findings)


def as_annotations(findings: Sequence[Finding]) -> str:
    # GitHub shows only ten inline, and its log has only the message, so repeat the location there.
    return "".join(
        command(
            each.severity,
            f"{each.path}:{each.line}: {each.message}",
            file=each.path,
            line=str(each.line),
            title=each.rule,
        )
        for each in findings
    )


def as_sarif(findings: Sequence[Finding]) -> str:
    rules = sorted({each.rule for each in findings})
    driver = {"name": "kmgen", "version": kmgen.__version__, "rules": list(map(_rule, rules))}
    results = [_result(each, rules.index(each.rule)) for each in findings]
    run = {"tool": {"driver": driver}, "results": results}
    log = {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _rule(rule: str) -> dict[str, Any]:
    docs = rule_module(rule).__doc__ or rule
    summary = docs.partition("\n")[0]
    # Code scanning limits a description to 1,024 characters.
    description = truncate(" ".join(docs.partition("\n## ")[0].split()), 1000)
    return {
        "id": rule,
        "shortDescription": _message(summary),
        "fullDescription": _message(description),
        "help": {**_message(docs), "markdown": _message(docs)["text"]},
        "defaultConfiguration": {"level": RULES[rule]},
    }


def _result(each: Finding, rule_index: int) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": _uri(each.path)},
        "region": {"startLine": each.line or 1},
    }
    return {
        "ruleId": each.rule,
        "ruleIndex": rule_index,
        "level": each.severity,
        "message": _message(each.message),
        "locations": [{"physicalLocation": location}],
    }


def _message(text: str) -> dict[str, str]:
    """Return a SARIF message. Braces are doubled, because single ones mark placeholders."""
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _uri(path: str) -> str:
    return Path(path).as_uri() if os.path.isabs(path) else address(path)
