"""Notes and code for the tests of code links and briefs."""

import json

WORKER = "src/queue/worker.py"
QUEUE = ["src/queue/**"]
NO_SLEEP = [{"pattern": r"time\.sleep\(", "message": "Use the scheduler"}]


def adr(project, number, title="Use a queue", body="We decided.", status="Accepted", **fields):
    path = f"knowledge/decisions/ADR-{number:03}-record.md"
    return project.write(path, _note(title, body, {"status": status, **fields}))


def lesson(project, name, title="Cap the retries", body="We learned.", **fields):
    return project.write(f"knowledge/lessons-learned/{name}.md", _note(title, body, fields))


def _note(title, body, fields):
    front_matter = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
    return f"---\ntitle: {json.dumps(title)}\n{front_matter}---\n\n{body}\n"


def code(word, lines=20):
    return "".join(f"{word}_{line} = {word}({line})\n" for line in range(lines))


def brief(project, *arguments, **options):
    return project.kmgen("brief", "--json", *arguments, **options).json


def reasons(project, *arguments, **options):
    """Return the brief's notes with their reasons, in order."""
    return {note["path"]: note["reason"] for note in brief(project, *arguments, **options)["notes"]}


def warned(project, *arguments):
    found = brief(project, *arguments)
    assert found["side_effect_warning"] == bool(found["warnings"])
    return [(each["rule"], each["note"], each["paths"]) for each in found["warnings"]]
