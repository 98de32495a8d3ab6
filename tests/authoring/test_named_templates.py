import re


def test_a_named_template_is_the_teams_own_or_else_built_in(repo):
    repo.kmgen("init")

    def sections(title, *options):
        path = repo.kmgen("new", "lesson", title, *options).out.strip()
        return re.findall(r"(?m)^## (.*)", repo.read(path))

    built_in = sections("The queue stalled", "--template", "postmortem", "--tag", "queue")
    assert built_in == ["Summary", "Impact", "Timeline", "Causes", "Actions"]
    [note] = repo.notes().values()
    assert (note["kind"], note["tags"]) == ("lesson", ["postmortem", "queue"])
    repo.kmgen("check", "--strict")

    own = "\ufeff# Title\r\n\r\n## Problem\r\n\r\n## Root Cause\r\n\r\n## Fix\r\n"
    repo.write("knowledge/templates/bug.md", own.encode("utf-16-le"))
    repo.write("knowledge/templates/postmortem.md", "# Title\n\n## What we saw\n")
    repo.write("knowledge/templates/empty.md", "")
    assert sections("One", "--template", "Bug.md") == ["Problem", "Root Cause", "Fix"]
    assert sections("Two", "--template", "postmortem") == ["What we saw"]
    assert sections("Three") == ["Problem", "Root Cause", "Solution"]

    before = repo.files()
    for name, message in [("me", "one of adr, bug, concept"), ("empty", "empty.md is empty")]:
        assert message in repo.kmgen("new", "lesson", "Four", "--template", name, code=2).err
    assert repo.files() == before


def test_a_legacy_encoding_never_garbles_a_new_note(repo):
    sections = "\n\n## Problème\n\nLe café a été déplacé près de la fenêtre.\n"
    repo.write("knowledge/templates/lesson.md", f"# Title{sections}".encode("cp1252"))
    commands = [["lesson", "One"], ["lesson", "Two", "--template", "lesson"]]
    for command in commands:
        assert "kmgen check --fix" in repo.kmgen("new", *command, code=2).err
    repo.kmgen("check", "--fix")
    for command in commands:
        assert "## Problème" in repo.read(repo.kmgen("new", *command).out.strip())
