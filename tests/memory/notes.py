"""Small notes to fill a memory with, and ways to read its block."""

import re

MEMORY = "knowledge/MEMORY.md"


def adr(project, number, title=None, status="Accepted", front_matter="", body=""):
    title = title or f"Choice {number}"
    return project.write(
        f"knowledge/decisions/ADR-{number:03}-choice.md",
        f"---\ntitle: {title}\nstatus: {status}\ncreated: {2000 + number % 25}-01-01\n"
        f"{front_matter}---\n"
        f"\n# {title}\n\n## Decision\n\nWe take way {number}.\n{body}",
    )


def lesson(project, name, date="2026-01-01", front_matter="", body=""):
    return project.write(
        f"knowledge/lessons-learned/{name}.md",
        f"---\ntitle: About {name}\ncreated: {date}\n{front_matter}---\n"
        f"\n# About {name}\n\n## Problem\n\nIt broke at {name}.\n{body}",
    )


def set_budget(project, tokens):
    project.write("kmgen.toml", f"[memory]\nbudget = {tokens}\n")


def block(text):
    """With its markers."""
    return re.search(r"(?s)<!-- kmgen:memory -->.*<!-- /kmgen:memory -->\r?\n", text)[0]


def entries(project):
    return re.findall(r"(?m)^- .*", block(project.read(MEMORY)))


def listed(project):
    """The stem of the file that each entry links."""
    return [re.search(r"([^/(]+)\.md\)", line)[1] for line in entries(project)]
