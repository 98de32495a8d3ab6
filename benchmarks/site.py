"""The site's build against Material for MkDocs, its growth, `serve`'s reload, and search."""

import contextlib
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from benchmarks import site_search
from benchmarks.harness import (
    KMGEN,
    Cost,
    commit_all,
    copy_notes,
    make_distinct,
    print_table,
    run,
    scratch,
)

_PEER = (
    "site_name: Peer\ndocs_dir: knowledge\ntheme: {name: material, features: [navigation.prune]}\n"
)
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def main(data: Path) -> None:
    with scratch() as folder:
        repo = corpus(data / "til", folder / "til")
        cold = _against_material(repo)
        _reload(repo, cold)
        large = corpus(data / "til", folder / "large", 10_000)
        _large(large, cold / _count(repo))
        # Last, since a child's peak memory starts from its parent's.
        site_search.measure(repo, large, data / "til-queries.tsv")


def corpus(source: Path, repo: Path, count: int | None = None) -> Path:
    copy_notes(source, repo / "knowledge", count)
    make_distinct(repo)
    scanned = subprocess.run([KMGEN, "scan", "--json"], cwd=repo, capture_output=True)
    for each in json.loads(scanned.stdout)["findings"]:
        lines = (repo / each["path"]).read_bytes().split(b"\n")
        lines[each["line"] - 1] += f" <!-- kmgen: allow {each['rule']} example -->".encode()
        (repo / each["path"]).write_bytes(b"\n".join(lines))
    commit_all(repo)
    return repo


def _cold_build(repo: Path) -> Cost:
    for folder in (".git/kmgen", "site"):
        shutil.rmtree(repo / folder, ignore_errors=True)
    # Or the build would wait for the disk to finish with the last one.
    os.sync()
    return run(repo, KMGEN, "build")


def _megabytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) // 10**6


def _against_material(repo: Path) -> float:
    """Material is slow, so it runs once, with a build of kmgen's before and after."""
    before = _cold_build(repo)
    (repo / "peer.yml").write_text(_PEER)
    os.sync()
    peer = run(repo, sys.executable, "-m", "mkdocs", "build", "-f", "peer.yml", "-d", "peer")
    peer_size = _megabytes(repo / "peer")
    shutil.rmtree(repo / "peer")
    after = _cold_build(repo)
    own = Cost((before.seconds + after.seconds) / 2, max(before.megabytes, after.megabytes))
    ratio = f"{own.seconds / peer.seconds:.2f} ×"
    rows = [
        (name, f"{cost.seconds:.1f} s", f"{cost.megabytes:.0f} MB", f"{size} MB", *rest)
        for name, cost, size, *rest in (
            ("`kmgen build`", own, _megabytes(repo / "site"), "", ""),
            ("Material, `navigation.prune`", peer, peer_size, ratio, "0.4 ×"),
        )
    ]
    print_table(
        (f"{_count(repo):,} notes", "Time", "Memory", "Site", "kmgen takes", "Target"), rows
    )
    return own.seconds


def _count(repo: Path) -> int:
    return len(list((repo / "knowledge").rglob("*.md")))


def _reload(repo: Path, cold: float) -> None:
    """Measure the time from saving a note until the served page has the new text."""
    note = sorted((repo / "knowledge").glob("*/*.md"))[0]
    page, times = note.relative_to(repo / "knowledge").with_suffix("").as_posix(), []
    with _serving(repo) as url:
        for edit in range(5):
            time.sleep(1)
            started, words = time.perf_counter(), b"Edit number %d." % edit
            note.write_bytes(note.read_bytes() + b"\n" + words + b"\n")
            while words not in _DIRECT.open(f"{url}{page}/").read():
                time.sleep(0.02)
            times.append(time.perf_counter() - started)
    seconds = statistics.median(times)
    row = "An edit shows", f"{seconds:.2f} s", f"{seconds / cold:.2f} ×", "0.25 ×"
    print_table(("`kmgen serve`", "Time", "Of a cold build", "Target"), [row])


@contextlib.contextmanager
def _serving(repo: Path) -> Iterator[str]:
    command = [KMGEN, "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=repo, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            yield re.findall(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def _large(repo: Path, seconds_a_note: float) -> None:
    cost, count = _cold_build(repo), _count(repo)
    growth = cost.seconds / count / seconds_a_note
    row = f"{count:,}", f"{cost.seconds:.1f} s", f"{growth:.2f} ×", f"{cost.megabytes:.0f} MB"
    print_table(("Notes", "Time", "Time a note (linear: 1 ×)", "Memory (target: 400 MB)"), [row])


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
