"""A seeded simulation of five people who share a notes folder, on real git."""

import posixpath
import random
import re

from tests.project import Project
from tests.stress.clone import ATTRIBUTES, CHECKED_OUT, WORD, Clone, Ledger
from tests.tokens import VENDOR_SHAPES, make

HOOKED = (True, True, True, False, False)
PARTIAL = (False, True, False, True, False)
CATEGORIES = ("queue", "db", "größe 日本")
WEIGHTS = {
    "add_lesson": 6,
    "add_decision": 4,
    "edit": 5,
    "edit_readme": 2,
    "write_in_a_block": 2,
    "type_an_entry": 3,
    "link": 5,
    "supersede": 2,
    "move": 2,
    "rename_a_folder": 1,
    "delete": 1,
    "commit_all": 5,
    "commit_part_of_a_note": 3,
    "commit_one_path": 2,
    "amend": 2,
    "plant_a_secret": 2,
    "killed_commit": 3,
    "killed_move": 1,
    "rebase": 3,
    "merge": 3,
    "squash": 2,
}


def simulate(folder, seed, steps):
    """Raises AssertionError when a promise is broken. Returns counts of what happened."""
    team = Team(folder, seed)
    for step in range(steps):
        clone = team.random.choice(team.clones)
        # Each kind of step comes once in turn, so that a short run has them all.
        drawn = team.random.choices(list(WEIGHTS), list(WEIGHTS.values()))[0]
        name = list(WEIGHTS)[step] if step < len(WEIGHTS) else drawn
        try:
            team.take_step(clone, name)
        except AssertionError as error:
            error.add_note(f"Seed {seed}, step {step}: {name} in {clone.root}")
            raise
    team.converge()
    team.ledger.counts["lines written"] = len(team.ledger.written)
    return team.ledger.counts


class Team:
    def __init__(self, folder, seed):
        self.random, self.ledger = random.Random(seed), Ledger()
        founder, origin = Project(folder / "founder"), folder / "origin.git"
        founder.git("init", "-q")
        founder.kmgen("init")
        founder.kmgen("memory", "init")
        for title in ("Use a queue", "Use a log"):
            founder.kmgen("mark", founder.kmgen("new", "adr", title).out.strip(), "accepted")
        founder.kmgen("new", "lesson", "Cap the retries", "--link", "ADR-1")
        founder.write(".gitattributes", ATTRIBUTES)
        founder.commit("Start")
        founder.git("clone", "-q", "--bare", ".", str(origin))
        Project(origin).git("config", "uploadpack.allowFilter", "true")
        self.clones = [
            Clone(
                folder / f"clone-{index}",
                origin,
                self.ledger,
                hooked=hooked,
                partial=PARTIAL[index],
            )
            for index, hooked in enumerate(HOOKED)
        ]

    def take_step(self, clone, name):
        before, known = clone.words_on_disk(), set(self.ledger.written)
        getattr(self, name)(clone)
        self.ledger.counts["steps"] += 1
        expected = (before | (self.ledger.written - known)) - self.ledger.deleted
        assert expected - clone.words_on_disk() == set(), "lines were lost"
        unasked = (clone.words_in("--cached") | clone.words_in("HEAD")) - self.ledger.staged
        assert unasked == set(), "lines were staged or committed unasked"

    def converge(self):
        for clone in self.clones:
            self.take_step(clone, "merge")
        last = self.clones[-1]
        last.kmgen("sync")
        last.commit_everything()
        last.git("push", "-q")
        for clone in self.clones:
            clone.git("pull", "-q", "--ff-only")
            clone.kmgen("sync", "--check")
            assert clone.git("status", "--porcelain") == ""
            assert clone.git("rev-parse", "HEAD") == last.git("rev-parse", "HEAD")
        assert self.ledger.written - self.ledger.deleted <= last.words_in("HEAD")
        assert last.git("grep", "-l", "-e", "<<<<<<<", "-e", ">>>>>>>", code=None) == ""
        for text, files in CHECKED_OUT.items():
            assert last.git("grep", "-lF", text, "HEAD", "--", files, code=None) == ""
        for path, data in last.files().items():
            outside = re.sub(r"(?s)<!-- kmgen:\w+ -->.*?<!-- /kmgen", "", data.decode())
            entries = re.findall(r"(?m)^- \[.*", outside)
            assert all(map(WORD.search, entries)), f"a generated line left the block of {path}"
        damage = ("invalid-frontmatter", "invalid-block", "secret", "unreadable-file")
        assert [each for each in last.findings() if each["rule"] in damage] == []

    def _pick(self, clone, count=1, kind=None):
        notes = [path for path, note in clone.graph().notes.items() if kind in (None, note.kind)]
        return self.random.sample(notes, count)

    def _lesson_path(self):
        category, number = self.random.choice(CATEGORIES), self.random.randrange(10**6)
        return f"knowledge/lessons-learned/{category}/lesson-{number}.md"

    def _add_line(self, clone, path, text=""):
        """At the end, or between two paragraphs."""
        old = clone.read(path)
        places = [found.end() for found in re.finditer(rf"{WORD.pattern}\r?\n", old)]
        at, line = self.random.choice([*places, len(old)]), f"\n{text}{self.ledger.line()}\n"
        clone.write(path, old[:at] + line.replace("\n", "\r\n" if "\r" in old else "\n") + old[at:])

    def add_lesson(self, clone):
        front_matter = self.random.choice(["", "---\n# mine\ntags: [b, a]\n---\n\n"])
        text = f"{front_matter}# Lesson {len(self.ledger.written)}\n\n{self.ledger.line()}\n"
        text += "\n<!-- $Id$ @stored@ -->\n"
        clone.write(self._lesson_path(), text.replace("\n", self.random.choice(["\n", "\r\n"])))

    def add_decision(self, clone):
        title, body = f"Choice {len(self.ledger.written)}", self.ledger.line()
        clone.kmgen("mark", clone.kmgen("new", "adr", title).out.strip(), "accepted")
        made = next(path for path, note in clone.graph().notes.items() if note.title == title)
        clone.write(made, f"{clone.read(made)}\n{body}\n")

    def edit(self, clone):
        self._add_line(clone, *self._pick(clone))

    def edit_readme(self, clone):
        self._add_line(clone, "knowledge/decisions/README.md")

    def write_in_a_block(self, clone):
        path, closing = "knowledge/decisions/README.md", "<!-- /kmgen:index -->"
        clone.write(path, clone.read(path).replace(closing, f"{self.ledger.line()}\n{closing}"))

    def type_an_entry(self, clone):
        """Recommend a listed note in an index or the memory, in the form of a generated line."""
        path = self.random.choice(["knowledge/decisions/README.md", "knowledge/MEMORY.md"])
        text = clone.read(path)
        if entry := re.search(r"(?m)^- \[ADR.*?\]\((\S+)\)( · decision)?.*\n", text):
            line = f"- [Start here]({entry[1]}){entry[2] or ''} — {self.ledger.line()}\n"
            clone.write(path, text[: entry.end()] + line + text[entry.end() :])
            self.ledger.counts["entries typed in a block"] += 1

    def link(self, clone):
        source, target = self._pick(clone, 2)
        if self.random.random() < 0.5:
            clone.kmgen("link", source, target)
        else:
            relative = posixpath.relpath(target, posixpath.dirname(source))
            self._add_line(clone, source, f"See [this](<{relative}>). ")

    def supersede(self, clone):
        done = clone.kmgen("supersede", *self._pick(clone, 2, "adr"), code=None)
        assert done.code == 0 or "error:" in done.err

    def move(self, clone):
        done = clone.kmgen("mv", *self._pick(clone, kind="lesson"), self._lesson_path(), code=None)
        # A move is refused if only one of the two names is stored through the filter.
        assert done.code == 0 or "the same `filter`" in done.err, done.text

    def rename_a_folder(self, clone):
        folder = (clone.root / self._pick(clone, kind="lesson")[0]).parent
        if folder.name != "lessons-learned":
            folder.rename(folder.with_name(f"topic-{self.random.randrange(10**6)}"))
            clone.kmgen("check", "--fix", code=None)
            self.ledger.counts["folders renamed"] += 1

    def delete(self, clone):
        if sum(note.kind == "lesson" for note in clone.graph().notes.values()) > 1:
            [path] = self._pick(clone, kind="lesson")
            self.ledger.deleted.update(WORD.findall(clone.read(path)))
            (clone.root / path).unlink()

    def commit_all(self, clone):
        clone.commit_everything()

    def commit_part_of_a_note(self, clone):
        [path] = self._pick(clone)
        self._add_line(clone, path)
        clone.stage(path)
        self._add_line(clone, path)
        clone.commit_staged()

    def commit_one_path(self, clone):
        [path] = self._pick(clone)
        self._add_line(clone, path)
        clone.git("add", "--intent-to-add", path)
        self.ledger.staged.update(WORD.findall(clone.read(path)))
        clone.commit_staged("--", path)

    def amend(self, clone):
        clone.commit_everything()
        replaced = clone.git("rev-parse", "HEAD")
        self.add_lesson(clone)
        clone.stage()
        clone.commit_staged("--amend")
        if clone.git("rev-parse", "HEAD^") != replaced:  # Else it was refused and made anew.
            assert clone.git("grep", "-l", replaced[:8], "HEAD", code=None) == ""

    def plant_a_secret(self, _):
        clone = self.random.choice([each for each in self.clones if each.hooked])
        [path], head = self._pick(clone), clone.git("rev-parse", "HEAD")
        token = make(self.random.choice(VENDOR_SHAPES), self.random.randrange(1000))
        old = clone.read(path)
        clone.write(path, f"{old}\nIt worked with {token} in the end.\n")
        clone.stage(path)
        clone.write(path, old)  # The secret is now in the index alone.
        clone.run_and_kill(["git", "commit", "-m", "Leak"], self._halfway(clone))
        assert "[secret]" in clone.run("git", "commit", "-m", "Leak", code=1).text
        assert clone.git("rev-parse", "HEAD") == head
        clone.stage(path)
        self.ledger.counts["secrets planted and refused"] += 1

    def _halfway(self, clone):
        return clone.commit_seconds * self.random.uniform(0.3, 1)

    def killed_commit(self, clone):
        self.add_lesson(clone)
        clone.stage()
        self.edit_readme(clone)
        clone.run_and_kill(["git", "commit", "-m", "Killed"], self._halfway(clone))

    def killed_move(self, clone):
        command = ["kmgen", "mv", *self._pick(clone, kind="lesson"), self._lesson_path()]
        clone.run_and_kill(command, self._halfway(self.clones[0]))

    def _share(self, clone, *command):
        clone.commit_everything()
        clone.git("fetch", "-q")
        clone.join(*command, "origin/main")
        clone.git("push", "-q")

    def rebase(self, clone):
        self._share(clone, "rebase")

    def merge(self, clone):
        self._share(clone, "merge", "--no-edit")

    def squash(self, clone):
        clone.commit_everything()
        clone.git("fetch", "-q")
        clone.git("branch", "-f", "work")
        clone.git("reset", "-q", "--hard", "origin/main")
        clone.join("merge", "--squash", "work")
        clone.commit_everything()
        clone.git("push", "-q")
