import random

import pytest

from kmgen.core.text import count_tokens
from kmgen.memory.block import block_text
from tests import tokens
from tests.memory.notes import MEMORY, adr, block, entries, lesson, listed, set_budget

RULES = "knowledge/rules.md"


def test_it_lists_rules_then_decisions_then_lessons(folder):
    lesson(folder, "pools")
    adr(folder, 1, "Use a queue")
    folder.write(RULES, "# Rules\n\n- Write tests.\n- Ask first.\n")
    folder.kmgen("memory", "init")
    assert entries(folder) == [
        "- [Rules](rules.md) · rule — Write tests.",
        "- [Rules](rules.md) · rule — Ask first.",
        "- [ADR-001: Use a queue](decisions/ADR-001-choice.md) · decision — We take way 1.",
        "- [About pools](lessons-learned/pools.md) · lesson — It broke at pools.",
    ]
    assert "already up to date" in folder.kmgen("memory", "init").out


def test_only_what_is_in_force_and_shared_is_listed(repo):
    for number, status in enumerate(["Proposed", "Rejected", "Deprecated", "Superseded"], 1):
        adr(repo, number, status=status)
    adr(repo, 5, front_matter="supersedes: [ADR-4]\n")
    lesson(repo, "unfinished", front_matter="draft: true\nmemory: pinned\n")
    repo.write(".gitignore", lesson(repo, "ignored"))
    repo.write("knowledge/inbox/idea.md", "# An idea\n")
    repo.write("knowledge/me.md", "# Me\n\n- I am shy.\n")
    repo.write("knowledge/sessions/2026-01/2026-01-01-chat.md", "# A chat\n")
    repo.kmgen("memory", "init")
    assert listed(repo) == ["ADR-005-choice"]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("# Rules\n\nAn introduction.\n\n## Never\n\n1. Force-push\n", ["Never: Force-push"]),
        ("## Style\n\nLines are short.\n", ["Style: Lines are short."]),
        ("Do not:\n\n* guess\n* hurry\n", ["Rules: Do not: guess", "Rules: Do not: hurry"]),
        ("- One rule\n  on two lines\n", ["Rules: One rule on two lines"]),
        ("<!--\n- An example\n-->\n\n```\n- code\n```\n", []),
        ("- ~~Lapsed~~\n- Use `<b>` and [x](y.md)\n", [r"Rules: Use \<b> and x"]),
        ("- Same\n- Same\n", ["Rules: Same"]),
    ],
)
def test_rules_in_any_form(folder, rules, expected):
    folder.write(RULES, rules)
    folder.kmgen("memory", "init")
    assert [e[3:].replace("](rules.md) · rule —", ":") for e in entries(folder)] == expected


def test_sensitive_lines_are_not_copied_even_when_allowed(folder):
    token = tokens.github_token()
    allow = "<!-- kmgen: allow secret test -->"
    folder.write(RULES, f"- Use {token} {allow}\n- Mail ann@acme-corp.io\n- Be kind\n")
    folder.write("knowledge/lessons-learned/a.md", f"# Leak\n\nWe used {token}. {allow}\n")
    folder.kmgen("memory", "init")
    text = folder.read(MEMORY)
    assert "Be kind" in text and "Leak" in text
    assert token not in text and "acme-corp" not in text


@pytest.mark.parametrize("budget", [20, 60, 150, 700, None])
def test_the_budget_holds_with_either_line_end(folder, budget):
    chance = random.Random(budget)
    words = ["queue", "größe", "日本語", "`a_b`", "*x*", "🙂"]
    for number in range(1, 41):
        title = "T " + " ".join(chance.choices(words, k=chance.randint(1, 30)))
        adr(folder, number, title, front_matter="memory: pinned\n" if number % 20 == 0 else "")
        lesson(folder, f"n{number}")
    folder.write(RULES, "".join(f"- Rule {n} {'x ' * n}\n" for n in range(200)))
    folder.write(MEMORY, "# Ours\r\n")
    if budget:
        set_budget(folder, budget)
    folder.kmgen("memory", "init")
    limit = budget or 2000
    assert limit - 200 < count_tokens(block(folder.read(MEMORY))) <= limit
    assert folder.kmgen("memory", "init").out.endswith("already up to date.\n")


def test_no_kind_crowds_out_another(folder):
    for number in range(1, 81):
        adr(folder, number)
        lesson(folder, f"n{number}")
    folder.write(RULES, "".join(f"- Rule number {n}\n" for n in range(300)))
    folder.kmgen("memory", "init")
    for word in ("rule", "decision", "lesson"):
        assert sum(f" · {word} " in line for line in entries(folder)) >= 8


@pytest.fixture
def crowded(folder):
    for day in range(1, 29):
        lesson(folder, f"day-{day:02}", f"2026-02-{day:02}")
    set_budget(folder, 300)
    folder.kmgen("memory", "init")
    return folder


def test_pinned_linked_and_recent_notes_win(crowded):
    lesson(crowded, "pinned", "2001-01-01", front_matter="memory: pinned\n")
    lesson(crowded, "hub", "2001-01-01")
    lesson(crowded, "lonely", "2001-01-01")
    for name in "ab":
        lesson(crowded, name, "2002-01-01", body="\nSee [the hub](hub.md).\n")
    crowded.kmgen("sync")
    assert {"pinned", "hub", "day-28"} <= set(listed(crowded))
    assert not {"lonely", "day-01"} & set(listed(crowded))


def test_one_new_note_moves_few_lines(folder):
    chance = random.Random(1)
    for number in range(1, 61):
        adr(folder, number)
        link = f"\nSee [it](../decisions/ADR-{chance.randint(1, number):03}-choice.md).\n"
        lesson(folder, f"n{number}", f"20{chance.randint(10, 25)}-01-01", body=link)
    graph = folder.graph()
    whole = block_text(graph).split("\n")
    for path in graph.notes:
        without = block_text(graph.after({path: None})).split("\n")
        assert len(set(whole) - set(without)) <= 3
        assert [e for e in whole if e in without] == [e for e in without if e in whole]


def test_archive_and_restore_decide_by_hand(crowded):
    crowded.kmgen("memory", "archive", "day-28")
    crowded.kmgen("memory", "restore", "day-01")
    assert "day-01" in listed(crowded) and "day-28" not in listed(crowded)
    crowded.kmgen("memory", "restore", "day-28")
    assert "day-28" in listed(crowded)
    before = crowded.files()
    crowded.kmgen("memory", "restore", "day-28")
    assert crowded.files() == before


def test_archiving_adds_one_line_to_the_note(folder):
    path = folder.write("knowledge/a.md", "---\r\n# keep\r\ntitle: 'A'\r\n---\r\nText\r\n")
    assert "kmgen memory init" in folder.kmgen("memory", "archive", "a").err
    assert folder.read(path) == "---\r\n# keep\r\ntitle: 'A'\r\nmemory: archived\r\n---\r\nText\r\n"


def test_recall_finds_what_is_archived_or_does_not_fit(crowded):
    lesson(crowded, "zeppelin", "2001-01-01")
    crowded.kmgen("memory", "archive", crowded.root / lesson(crowded, "walrus", "2027-01-01"))
    for name in ("zeppelin", "walrus"):
        assert name not in listed(crowded)
        assert crowded.kmgen("recall", name, "--json").json["results"][0]["title"].endswith(name)


def test_restore_refuses_what_would_mislead(folder):
    adr(folder, 1, status="Superseded")
    adr(folder, 2, front_matter="supersedes: [ADR-1]\n")
    lesson(folder, "unfinished", front_matter="draft: true\n")
    before = folder.files()
    assert "ADR-002" in folder.kmgen("memory", "restore", "ADR-1", code=2).err
    assert "draft: true" in folder.kmgen("memory", "restore", "unfinished", code=2).err
    assert folder.files() == before


def test_a_pinned_rejection_says_that_it_is_one(folder):
    adr(folder, 1, status="Rejected", front_matter="memory: pinned\n")
    folder.kmgen("memory", "init")
    assert " · rejected decision" in entries(folder)[0]


def test_restore_says_when_the_pins_overflow(folder):
    lesson(folder, "pools")
    set_budget(folder, 60)
    folder.kmgen("memory", "init")
    assert "does not fit" in folder.kmgen("memory", "restore", "pools").err


def test_a_persons_text_is_kept_outside_the_block_and_within_it(folder):
    own = "\ufeff# Ours\r\n\r\n*  odd   spacing\r\n"
    folder.write(MEMORY, own)
    adr(folder, 1)
    folder.kmgen("memory", "init")
    folder.write(MEMORY, folder.read(MEMORY).replace("- [ADR", "- Remember this\r\n- [ADR"))
    folder.kmgen("sync")
    text = folder.read(MEMORY)
    assert text.startswith(own)
    assert text.endswith("<!-- /kmgen:memory -->\r\n\r\n- Remember this\r\n")


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (".gitignore", "MEMORY.md\n", "ignored by git"),
        ("kmgen.toml", 'exclude = ["MEMORY.md"]\n', "excluded"),
        ("knowledge/memory.md", "# On RAM\n", "same file"),
        (MEMORY, "<!-- kmgen:memory -->\nMine\n", "markers"),
    ],
)
def test_init_refuses_a_file_that_it_could_not_keep(repo, path, content, cause):
    adr(repo, 1)
    repo.write(path, content)
    before = repo.files()
    assert cause in repo.kmgen("memory", "init", code=2).err
    assert repo.files() == before


def test_nothing_makes_the_file_unasked(repo):
    adr(repo, 1)
    repo.kmgen("init")
    repo.kmgen("sync")
    assert MEMORY not in repo.files()


def test_on_a_side_branch_init_leaves_the_block_for_the_default_branch(repo):
    repo.write("kmgen.toml", 'rebuild = "default-branch"')
    adr(repo, 1, "Use a queue")
    repo.git("add", "-A")
    repo.git("commit", "-q", "-m", "Start")
    repo.git("switch", "-q", "-c", "side")
    assert "default branch" in repo.kmgen("memory", "init").err
    empty = repo.read(MEMORY)
    assert "What to know first" in empty and "Use a queue" not in empty
    repo.kmgen("memory", "init")
    repo.kmgen("memory", "restore", "ADR-1")
    assert repo.read(MEMORY) == empty
