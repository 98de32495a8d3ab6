"""The site's build against Material for MkDocs, its growth, and `serve`'s reload."""

import contextlib
import functools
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

from benchmarks.harness import (
    KMGEN,
    Cost,
    commit_all,
    copy_notes,
    print_table,
    run,
    scratch,
    side_by_side,
)

_PEER = "site_name: Peer\ndocs_dir: knowledge\ntheme: {name: material, features: [%s]}\n"
_PEERS = {"Stock Material": ("", 0.15), "Material, `navigation.prune`": ("navigation.prune", 0.5)}
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def main(data: Path) -> None:
    with scratch() as folder:
        repo = corpus(data / "til", folder / "til")
        cold = _against_material(repo)
        _reload(repo, cold)
        _growth(data / "til", folder)


def corpus(source: Path, repo: Path, count: int | None = None) -> Path:
    copy_notes(source, repo / "knowledge", count)
    # Each note is its own blob, so that no cache serves one copy from another.
    for index, file in enumerate(sorted(repo.rglob("*.md"))):
        file.write_bytes(file.read_bytes() + b"\nCopy %d.\n" % index)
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


def _peer_build(repo: Path, features: str) -> tuple[Cost, int]:
    (repo / "peer.yml").write_text(_PEER % features)
    os.sync()
    cost = run(repo, sys.executable, "-m", "mkdocs", "build", "-f", "peer.yml", "-d", "peer")
    size = _megabytes(repo / "peer")
    shutil.rmtree(repo / "peer")
    return cost, size


def _megabytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) // 10**6


def _against_material(repo: Path) -> float:
    """A peer takes minutes, so it runs once, with a build of kmgen's before and after."""
    own, peers = [_cold_build(repo)], {}
    for name, (features, _) in _PEERS.items():
        peers[name] = _peer_build(repo, features)
        own.append(_cold_build(repo))
    seconds, memory = statistics.median(c.seconds for c in own), max(c.megabytes for c in own)
    size = _megabytes(repo / "site")
    rows = [("`kmgen build`", f"{seconds:.1f} s", f"{memory:.0f} MB", f"{size} MB", "", "400 MB")]
    for name, (cost, size) in peers.items():
        facts = f"{cost.seconds:.1f} s", f"{cost.megabytes:.0f} MB", f"{size:,} MB"
        rows.append((name, *facts, f"{seconds / cost.seconds:.2f} ×", f"{_PEERS[name][1]} ×"))
    count = len(list((repo / "knowledge").rglob("*.md")))
    print_table((f"{count:,} notes, cold", "Time", "Memory", "Site", "kmgen takes", "Target"), rows)
    return seconds


def _reload(repo: Path, cold: float) -> None:
    """Measure the time from saving a note until the served page has the new text."""
    note = sorted((repo / "knowledge").glob("*/*.md"))[0]
    page, times = note.relative_to(repo / "knowledge").with_suffix("").as_posix(), []
    with _serving(repo) as url:
        for edit in range(9):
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


def _growth(source: Path, folder: Path) -> None:
    repos = {count: corpus(source, folder / str(count), count) for count in (2_000, 10_000)}
    cases = {f"{count:,}": functools.partial(_cold_build, repo) for count, repo in repos.items()}
    costs = side_by_side(cases, rounds=3)
    first = costs["2,000"].seconds
    rows = [
        (count, f"{c.seconds:.1f} s", f"{c.seconds / first:.1f} ×", f"{c.megabytes:.0f} MB", target)
        for (count, c), target in zip(costs.items(), ("", "5 ×"), strict=True)
    ]
    print_table(("Notes, cold", "Time", "Ratio", "Memory", "Linear"), rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
