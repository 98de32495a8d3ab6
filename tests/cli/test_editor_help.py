"""The JSON Schemas agree with the readers, and shells can complete."""

import shutil
import tomllib

import jsonschema
import pytest
import yaml


def validator(project, name):
    schema = project.kmgen("schema", name).json
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema, format_checker=jsonschema.FormatChecker())


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ('format = 1\ndir = "knowledge"\nstamp = false\nexclude = ["old/"]', True),
        ('[kinds.adr]\nrequire = ["title"]\nstatuses = ["done"]', True),
        ('[rules]\ndrift = "off"\n[scan.patterns]\nid = "X-\\\\d+"\n[memory]\nbudget = 900', True),
        ("stampp = true", False),
        ('rebuild = "often"', False),
        ("exclude = [1]", False),
        ('[kinds.memo]\nrequire = ["title"]', False),
        ('[kinds.adr]\nrequires = ["title"]', False),
        ('[rules]\ndrifting = "off"', False),
        ("[memory]\nbudget = 0", False),
    ],
)
def test_the_config_schema_accepts_what_kmgen_accepts(folder, text, valid):
    folder.write("kmgen.toml", text)
    folder.write("knowledge/a.md", "# A\n")
    assert validator(folder, "config").is_valid(tomllib.loads(text)) == valid
    assert (folder.kmgen("list", code=None).code == 0) == valid


@pytest.mark.parametrize(
    ("fields", "valid"),
    [
        ("title: A\nstatus: Entwurf\ncreated: '2026-03-01'\ngit: {commit: 1a2b}\nours: 1", True),
        ("governs: [src/]\ntouch_budget: []\nforbid: [{pattern: x, message: y}]", True),
        ("review_by: '2999-03-01'\nmemory: pinned\ndraft: true\ntags: [a, 2]", True),
        ("title: [a, b]", False),
        ("status: [accepted, rejected]", False),
        ("governs: [{a: b}]", False),
        ("forbid: [{message: y}]", False),
        ("relations: [{type: caused-by}]", False),
        ("review_by: soon", False),
        ("memory: kept", False),
        ("draft: perhaps", False),
    ],
)
def test_the_front_matter_schema_accepts_what_kmgen_accepts(folder, fields, valid):
    folder.write("knowledge/lessons/a.md", f"---\n{fields}\n---\n")
    assert validator(folder, "header").is_valid(yaml.safe_load(fields)) == valid
    assert (not folder.findings(rule="invalid-field")) == valid


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not on PATH")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sup", "supersede"),
        ("check --str", "--strict"),
        ("mark adr-0", "ADR-001-queue"),
        ("mark ADR-1 acc", "accepted"),
        ("show knowledge/", "knowledge/decisions/ADR-001-queue.md"),
        ("show --dir nowhere A", ""),
    ],
)
def test_bash_completes(folder, typed, offered):
    folder.write("knowledge/decisions/ADR-001-queue.md", "# Queue\n")
    script = f"""
        eval "$(kmgen completion bash)"
        COMP_WORDS=(kmgen {typed}) COMP_CWORD={len(typed.split())}
        _kmgen_completion kmgen
        echo "${{COMPREPLY[@]}}"
    """
    assert folder.run("bash", "-c", script).text.strip() == offered
