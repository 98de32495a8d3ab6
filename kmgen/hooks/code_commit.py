"""Checking a commit that touches no note. With a warm cache, no note is loaded."""

from typing import TYPE_CHECKING

from kmgen.codelinks.enforcement.rules import cached_rules_in_force
from kmgen.core import paths
from kmgen.core.finding import WARNING, Finding, unchecked
from kmgen.core.terminal import pluralize
from kmgen.git.snapshot import folders_of
from kmgen.graph.derived import derived, has_stand_ins, load_graph
from kmgen.graph.store import why_skipped
from kmgen.hooks.commit import StagedCommit
from kmgen.notes.note import IMAGE
from kmgen.workspace.absent import gone_folders, unfetched_sources

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph


def check_code(commit: StagedCommit) -> list[Finding]:
    """Return the rules and the links that a commit breaks."""
    workspace, snapshot, change = commit.workspace, commit.snapshot, commit.change
    if not change.touched:
        return []
    findings, breaks_links = _violations(commit), _breaks_links(commit)
    if not (findings or breaks_links):
        return []
    from kmgen.checks import engine

    findings = engine.finish(findings, workspace.config)
    if breaks_links:
        findings += engine.check_commit(load_graph(workspace, snapshot), change, ["broken-link"])
    return findings


def unchecked_notes(commit: StagedCommit) -> list[Finding]:
    """Report a notes folder that is gone, and notes whose rules this clone can't enforce."""
    workspace, snapshot = commit.workspace, commit.snapshot
    empty = [folder for folder in workspace.dirs if not snapshot.has_files_in(folder)]
    has_documents = any(map(paths.is_document, commit.change.touched))
    findings = list(gone_folders(workspace, empty, search_history=has_documents))
    findings += unfetched_sources(workspace)
    is_incomplete = commit.repo.fetched_packs or has_stand_ins(workspace, snapshot)
    if is_incomplete and (unread := derived(workspace, snapshot, "unread", _unread)):
        message = (
            f"The rules of {pluralize(len(unread), 'note')} were not enforced, because this "
            "clone lacks their text. Run `kmgen check` to see which."
        )
        findings.append(unchecked(workspace.collection_of(unread[0]).dir or ".", message))
    severity = workspace.config.rules.get("unchecked", WARNING)
    return [each._replace(severity=severity) for each in findings if severity != "off"]


def _unread(graph: "Graph") -> list[str]:
    skipped = [
        path for path, note in graph.notes.items() if why_skipped(note) and paths.is_markdown(path)
    ]
    # The rules of an encrypted note are enforced in no clone.
    encrypted = graph.snapshot.filters.encrypted(skipped)
    return [path for path in skipped if path not in encrypted]


def linked_files(commit: StagedCommit) -> dict[str, bool]:
    """Map each path outside the collections that a note links to whether a note embeds it."""
    return derived(commit.workspace, commit.snapshot, "linked-files", _find_linked_files)


def _violations(commit: StagedCommit) -> list[Finding]:
    rules = cached_rules_in_force(commit.workspace, commit.snapshot)
    if not any(rule.covers(path) for rule in rules for path in commit.change.touched):
        return []
    from kmgen.codelinks.enforcement.findings import change_findings

    return change_findings(commit.workspace, commit.snapshot, commit.change, rules)


def _breaks_links(commit: StagedCommit) -> bool:
    removed = frozenset[str]().union(*(each.gone for each in commit.change.differences))
    if not removed:
        return False
    linked = (removed | folders_of(removed)) & linked_files(commit).keys()
    return any(path in removed or not commit.snapshot.exists(path) for path in linked)


def _find_linked_files(graph: "Graph") -> dict[str, bool]:
    linked: dict[str, bool] = {}
    folders = [folder for folder in graph.workspace.dirs if folder]
    for document in graph.documents.values():
        for link in document.links:
            path = link.place
            if path and path not in graph.notes and not paths.is_within_any(path, folders):
                linked[path] = linked.get(path) or link.form == IMAGE
    return linked
