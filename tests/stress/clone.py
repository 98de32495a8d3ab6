"""One teammate's clone in the simulation: git as a person uses it, and what they have written."""

import os
import re
import signal
import subprocess
import time
from collections import Counter

from tests.project import Project

# The two spaces and the stars tell a line as typed from its copy in a summary.
REMARK = "A remark,  *kept* as typed: "
WORD = re.compile(rf"{re.escape(REMARK)}(word\d+)")
# When both sides renamed a file, git's stages hold a merge of its text, conflicts and all.
INNER_CONFLICT = re.compile(r"(?ms)^<{8,} [^\n]*\n(.*?)^={8,}\r?\n.*?^>{8,} [^\n]*\n")
# A merge of two sound branches can bring these, and the hook is right to stop them.
FAIR_REFUSAL = re.compile(r"error \[(?:broken-link|duplicate-number)\]")

ATTRIBUTES = "*.md ident\nlesson-*[05].md filter=keyword\n"
# What the filters show in the work tree, and must never be stored.
CHECKED_OUT = {"$Id: ": "*.md", "@on-disk@": "*/lesson-*[05].md"}
GIT_CONFIG = {
    "filter.keyword.clean": "sed s/@on-disk@/@stored@/",
    "filter.keyword.smudge": "sed s/@stored@/@on-disk@/",
    # Git can stop on a folder that was split in two, with no file to resolve.
    "merge.directoryRenames": "false",
}


class Ledger:
    """Each line that a person writes carries a word of its own, by which it is followed."""

    def __init__(self):
        self.written, self.staged, self.deleted = set(), set(), set()
        self.counts = Counter()

    def line(self):
        word = f"word{len(self.written)}"
        self.written.add(word)
        return REMARK + word


class Clone(Project):
    def __init__(self, root, origin, ledger, *, hooked, partial=False):
        super().__init__(root)
        self.ledger, self.hooked = ledger, hooked
        self.commit_seconds = 0.3
        options = [f"--config={key}={value}" for key, value in GIT_CONFIG.items()]
        self.git("clone", "-q", *options, *["--filter=blob:none"] * partial, origin.as_uri(), ".")
        if hooked:
            self.kmgen("install")

    def words_on_disk(self):
        files = (self.root / "knowledge").rglob("*.md")
        return {word for file in files for word in WORD.findall(file.read_text("utf-8"))}

    def words_in(self, place):
        return set(WORD.findall(self.git("grep", "-h", "word", place, code=None)))

    def stage(self, path=None):
        words = WORD.findall(self.read(path)) if path else self.words_on_disk()
        self.ledger.staged.update(words)
        self.git("add", "-A", "--", path or ".")

    def commit_staged(self, *options):
        """Commit, and on a fair refusal do what the message says."""
        started = time.monotonic()
        done = self.run("git", "commit", "-q", "--allow-empty", "-m", "Work", *options, code=None)
        self.commit_seconds = time.monotonic() - started
        self.ledger.counts["commits"] += 1
        if done.code:
            errors = re.findall(r"error \[.*?\]", done.text)
            assert errors, done.text
            assert all(map(FAIR_REFUSAL.match, errors)), done.text
            self.ledger.counts["commits refused for a dead link or a taken number"] += 1
            self._mend()
            self.stage()
            self.git("commit", "-q", "--allow-empty", "--no-verify", "-m", "Fix")

    def commit_everything(self):
        self.stage()
        self.commit_staged()
        assert self.git("status", "--porcelain") == ""

    def _mend(self):
        self.kmgen("check", "--fix", code=None)
        for duplicate in self.findings(rule="duplicate-number")[-1:]:
            self.kmgen("renumber", duplicate["path"])

    def run_and_kill(self, command, after_seconds):
        quiet = subprocess.DEVNULL
        with subprocess.Popen(
            command, cwd=self.root, stdout=quiet, stderr=quiet, start_new_session=True
        ) as process:
            try:
                process.wait(after_seconds)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                self.ledger.counts["processes killed halfway"] += 1
        for lock in (self.root / ".git").rglob("*.lock"):
            lock.unlink()  # As git tells a person to do.

    def join(self, *command):
        """Run a merge or a rebase to its end, through any conflicts."""
        rebasing = command[0] == "rebase"
        done = self.run("git", *command, code=None)
        while done.code:
            conflicts = self.git("diff", "--name-only", "-z", "--diff-filter=U").split("\0")[:-1]
            assert conflicts or FAIR_REFUSAL.search(done.text), done.text
            for path in conflicts:
                self._resolve(path)
            self.git("add", "-A")
            if not rebasing:
                return self.commit_staged()
            done = self.run("git", "rebase", "--continue", code=None, env={"GIT_EDITOR": "true"})
        return None

    def _resolve(self, path):
        """Keep one side, and add what the other wrote. Markers in a block are left to heal."""
        text = self.read(path) if (self.root / path).exists() else ""
        outside = re.sub(r"(?s)<!-- kmgen:\w+ -->.*?<!-- /kmgen:\w+ -->", "", text)
        if "<<<<<<<" in text and not re.search("<<<<<<<|=======|>>>>>>>", outside):
            kind = "with" if self.hooked else "without"
            self.ledger.counts[f"conflicts in a block alone, {kind} the merge driver"] += 1
            return
        self.ledger.counts["other conflicts"] += 1
        sides = [self.run("git", "show", f":{stage}:{path}", code=None).out for stage in (2, 3)]
        if kept := INNER_CONFLICT.sub(r"\1", sides[0] or sides[1]):
            missing = set(WORD.findall("".join(sides))) - set(WORD.findall(kept))
            self.write(path, kept + "".join(f"\n{REMARK}{w}\n" for w in sorted(missing)))
        else:
            (self.root / path).unlink(missing_ok=True)
