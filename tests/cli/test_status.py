import re


def setup_state(project):
    parts = re.findall(r"(?m)^  (yes|no ) +(.+?)  ", project.kmgen("status").out)
    return {name: mark == "yes" for mark, name in parts}


def test_it_shows_what_is_set_up(repo):
    repo.write("knowledge/lessons/a.md", "# A\n")
    assert set(setup_state(repo).values()) == {False}
    repo.kmgen("init", "--publish", "--source", "https://git.example.com/kmgen.git@v1")
    repo.kmgen("memory", "init")
    repo.kmgen("setup", "copilot")
    assert set(setup_state(repo).values()) == {True}
    repo.kmgen("uninstall")
    assert (setup_state(repo)["pre-commit hook"], setup_state(repo)["merge driver"]) == (
        False,
        False,
    )


def test_it_counts_what_needs_attention(repo):
    repo.kmgen("init")
    statuses = ["accepted", "accepted", "accepted\ngoverns: [src/]", "proposed", "rejected"]
    for number, status in enumerate(statuses, 1):
        repo.write(f"knowledge/decisions/ADR-00{number}-x.md", f"---\nstatus: {status}\n---\n# X\n")
    repo.write("src/a.py", "")
    repo.write("knowledge/lessons/a.md", "# A\n\n[Gone](gone.md)\n")
    repo.git("add", "-A")
    out = repo.kmgen("status").out
    for line in ("6 notes: 1 lesson, 5 decisions", "1 error,", "1 decision proposed", "kmgen sync"):
        assert line in out
    assert "2 decisions in force govern nothing" in out
