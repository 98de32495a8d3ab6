"""Seeded properties that hold across commands: caches, outputs and writers all agree."""

import json
import random
import re
import shutil

import pytest

from tests.mcp.client import note
from tests.mcp.conftest import connect  # noqa: F401
from tests.tokens import github_token

CONFIG = "[scan.patterns]\ncustomer-id = 'CUST-\\d{6}'\n"
STATUSES = ("accepted", "accepted", "Accepted", "proposed", "rejected", "deprecated", "superseded")
CLAIMS = ("", "", "supersedes: [ADR-{}]\n", "superseded_by: [ADR-{}]\n", "amends: [ADR-{}]\n")
PROSE = ("", "See ADR-{}.", "This supersedes ADR-{} point 2.", "[Gone](gone-{}.md)")
AWKWARD = (
    *(
        "a: b",
        "# x",
        '"quoted"',
        "it's",
        "[x](gone.md)",
        "[[nowhere]]",
        "![i](gone.png)",
        "`",
        "\\",
    ),
    *("---", "```", "<!--", "<!-- kmgen:index -->", "<!-- /kmgen:backlinks -->", "*a", "{b}", "|"),
    *(
        "日本",
        "größe",
        "\x1b[2J",
        "\u202e",
        "\u2028",
        "\t",
        "\n",
        "null",
        "2026-13-45",
        "ADR-99",
        "%41",
    ),
    *(
        "CUST-123456",
        "CUST-\u202e123456",
        "cust 123456",
        github_token(),
        "[a](#b)",
        "../x",
        "README",
    ),
)


@pytest.fixture
def project(repo):
    repo.write("kmgen.toml", CONFIG)
    repo.write("src/app.py", "pass\n")
    return repo


def write_decision(project, dice, number, count):
    other = dice.choice([each for each in range(1, count + 1) if each != number])
    draft = "draft: true\n" if dice.random() < 0.15 else ""
    date = f"date: 2024-01-{number:02}\n" * (number % 2)
    project.write(
        f"knowledge/decisions/ADR-{number:03}-choice.md",
        f'---\nstatus: {dice.choice(STATUSES)}\ngoverns: ["src/**"]\n'
        f"{dice.choice(CLAIMS).format(other)}{draft}{date}---\n\n"
        f"# Zebra {dice.randrange(100, 1000)}\n\nWe chose the zebra.\n\n"
        f"{dice.choice(PROSE).format(other)}\n",
    )


@pytest.mark.parametrize("seed", [1, 2])
def test_a_warm_cache_and_none_give_the_same_answers(project, seed):
    dice, count = random.Random(seed), 5
    for number in range(1, count + 1):
        write_decision(project, dice, number, count)
    project.kmgen("memory", "init")
    project.commit()

    def pick():
        return dice.choice(sorted(project.root.glob("knowledge/*/ADR-*")))

    def swap():
        one, other, spare = pick(), pick(), project.root / "spare"
        if one != other:
            one.rename(spare), other.rename(one), spare.rename(other)

    def reword_in_place():
        file = pick()
        file.write_bytes(file.read_bytes().replace(b"the zebra.", b"CUST-123456"[:10] + b"7"))

    changes = [
        swap,
        reword_in_place,
        lambda: write_decision(project, dice, dice.randint(1, count), count),
        lambda: pick().unlink(),
        lambda: project.write("kmgen.toml", "[scan.patterns]\nanimal = 'Zebra [1-5]'\n"),
        lambda: project.write(".gitignore", f"{pick().name}\n"),
        lambda: project.write(".gitattributes", "*.md filter=git-crypt\n"),
        lambda: (project.kmgen("sync"), project.commit()),
        lambda: project.git("stash", "-q"),
    ]
    commands = ("list --json", "check --json", "recall zebra --json", "brief src/app.py --json")

    def answers():
        return [project.kmgen(*each.split(), code=None) for each in (*commands, "sync --check")]

    answers()
    for change in dice.sample(changes, len(changes)):
        change()
        warm = answers()
        shutil.rmtree(project.root / ".git/kmgen")
        assert answers() == warm


@pytest.mark.parametrize("seed", [1, 2])
def test_all_outputs_agree_on_every_note(project, connect, seed):  # noqa: F811
    dice, count = random.Random(seed), 12
    for number in range(1, count + 1):
        write_decision(project, dice, number, count)
    project.kmgen("memory", "init")
    project.kmgen("sync")
    project.commit()
    graph, listed = project.graph(), project.notes()
    views = {path: graph.view(each) for path, each in graph.notes.items()}
    shared = {path for path, view in views.items() if view.shared}
    in_force = {path for path, view in views.items() if view.in_force}
    assert set(listed) > in_force > set()

    def agreeing(rows):
        """Assert that rows have the title and status of `list`, and return their paths."""
        for row in rows:
            assert row["status"] == listed[row["path"]]["status"], row
            assert row["title"].endswith(listed[row["path"]]["title"]), row
        return {row["path"] for row in rows}

    recalled = project.kmgen("recall", "zebra", "--limit", "99", "--json").json["results"]
    assert agreeing(recalled) == set(listed)
    brief = project.kmgen("brief", "src/app.py", "--json").json["notes"]
    assert shared >= agreeing(brief) >= in_force
    assert agreeing(connect().ok("kg_brief", paths=["src/app.py"]).json["notes"]) == agreeing(brief)

    project.kmgen("build", "--out", "../site")
    nodes = json.loads(project.read("../site/graph.json"))["nodes"]
    assert agreeing([{**node, "path": node["id"]} for node in nodes]) == shared
    landed = project.git("log", "-1", "--format=%cs")
    llms, feed = (project.read(f"../site/{name}") for name in ("llms.txt", "feed.xml"))
    for node in nodes:
        date = listed[node["id"]]["date"] or landed
        assert node["date"] == date
        assert re.search(rf"{node['url'].strip('/')}\S*: \(.*{date}\)", llms)
        assert f'{node["url"]}"/><published>{date}' in feed

    prompt = project.kmgen("prompt", "zebra").out
    quoted = re.findall(r'<note file="(\S+)" status="(\w+)".*\n# (.*)', prompt)
    assert agreeing([dict(zip(("path", "status", "title"), each, strict=True)) for each in quoted])

    index = re.findall(
        r"\[(.*)\]\((\S+)\) · \*\*(\w+)", project.read("knowledge/decisions/README.md")
    )
    rows = [{"title": t, "path": f"knowledge/decisions/{p}", "status": s} for t, p, s in index]
    assert agreeing(rows) == shared
    for memory in (project.read("knowledge/MEMORY.md"), connect().ok("kg_read").text):
        assert set(re.findall(r"decisions/(ADR\S+?)\)", memory)) == {
            path.rpartition("/")[2] for path in in_force
        }


@pytest.mark.parametrize("seed", [1, 2])
def test_what_kmgen_writes_passes_check(project, connect, seed):  # noqa: F811
    dice = random.Random(seed)
    for title in ("Use a queue", "Use a log"):
        project.kmgen("new", "adr", title, "--body", "-", stdin="We chose it.")
    project.kmgen("new", "lesson", "Cap it", "--body", "-", stdin="See ADR-1.")
    project.kmgen("memory", "init")
    project.commit()
    assistant = connect()

    def text():
        return " ".join([f"word{dice.randrange(1000)}", *dice.sample(AWKWARD, dice.randint(1, 2))])

    def lines():
        return f"{text()}\n\n{dice.choice(AWKWARD)}\n"

    def any_note(kind=None):
        return dice.choice(
            [p for p, each in project.notes().items() if kind in (None, each["kind"])]
        )

    def run(*arguments, **options):
        return project.kmgen(*arguments, code=None, **options)

    def imported(source, nodes, edges):
        return run(
            "import",
            source,
            project.write("../in.json", json.dumps({"nodes": nodes, "edges": edges})),
        )

    def stamped():
        project.git("config", "user.name", text())
        project.git("switch", "-qC", dice.choice(["CUST-123456", "a#b", "null", "'"]))
        return run("sync")

    writers = [
        lambda: run("new", dice.choice(["lesson", "adr", "concept"]), text(), "--tag", text()),
        lambda: run("new", "lesson", "T", "--category", text(), "--body", "-", stdin=lines()),
        lambda: run("mv", any_note("lesson"), f"knowledge/lessons-learned/{text()}.md"),
        lambda: run("govern", any_note(), text()),
        lambda: run("link", any_note(), any_note()),
        lambda: run("mark", any_note("adr"), dice.choice(["accepted", "deprecated", text()])),
        lambda: run("supersede", any_note("adr"), any_note("adr")),
        lambda: run("renumber", any_note("adr")),
        lambda: run("memory", "pull", project.write("../memory.md", f"- {text()}\n- {lines()}")),
        lambda: imported(
            "knowledge-graph",
            {"a": {"id": (a := text()), "gist": text(), "notes": [lines()], "touches": [text()]}},
            {"e": {"from": a, "to": text(), "rel": text(), "notes": [text()]}},
        ),
        lambda: imported(
            "kg-workflow",
            [{"id": text(), "name": text(), "summary": lines(), "acceptance": text()}],
            [],
        ),
        lambda: assistant.call("kg_capture", **note(text(), lines(), tags=[text()])),
        lambda: assistant.call("kg_put_node", id=text(), gist=text(), notes=[lines()]),
        lambda: assistant.call("kg_put_edge", **{"from": any_note(), "rel": text(), "to": "ADR-1"}),
        lambda: assistant.call("kg_config_add_category", name=text(), confirmFirstUse=True),
        stamped,
    ]
    for writer in writers * 2:
        answer = writer()
        assert "a bug in kmgen" not in answer.text
        run("sync")
        errors = [each for each in project.findings() if each["severity"] == "error"]
        assert errors == [], answer.text
    assert len(project.notes()) > 6
