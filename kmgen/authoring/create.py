"""Write new notes. Each is checked and scanned first, and nothing is overwritten."""

import datetime
import functools
from collections.abc import Collection, Iterable, Mapping

from kmgen.authoring.compose import Draft, compose
from kmgen.authoring.reading import load_with_ignored
from kmgen.checks import engine
from kmgen.checks.context import CheckContext
from kmgen.checks.scanning import scan_text
from kmgen.core import paths
from kmgen.core.edit import Content, Edit, create
from kmgen.core.errors import KmgenError, RejectedError, Warn
from kmgen.core.finding import ERROR, Finding
from kmgen.generate import writer
from kmgen.git import refs
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter_edit import editable_text
from kmgen.notes.note import Note
from kmgen.workspace.workspace import Workspace

_NOTHING_WRITTEN = "Nothing was written. Fix the errors above and try again."


class NoteExistsError(KmgenError):
    def __init__(self, workspace: Workspace, path: str) -> None:
        super().__init__(
            f"{workspace.display_path(path)} already exists and was not changed. "
            "Add to it, or choose another title."
        )
        self.path = path


def create_note(workspace: Workspace, draft: Draft, warn: Warn) -> str:
    """Write one note and return its path. Indexes are updated by the next commit or `sync`."""
    return create_notes(workspace, [draft], warn)[0]


def create_notes(workspace: Workspace, drafts: Iterable[Draft], warn: Warn) -> list[str]:
    """Write all of the notes or none of them. A later draft may link to an earlier one."""
    today = datetime.date.today().isoformat()
    on_branches = functools.cache(lambda: paths_on_branches(workspace))
    with writer.writing(workspace):
        graph = first = load_with_ignored(workspace)
        # Two names that differ only in case are one file on macOS and Windows.
        taken = {path.casefold(): path for path in graph.documents}
        new: dict[str, bytes] = {}
        for draft in drafts:
            refuse_secrets(workspace, {"title": draft.title, "category": draft.category or ""})
            # Only a number or a link depends on the earlier drafts, and updating the graph is slow.
            if draft.kind == "adr" or draft.links:
                graph = graph.after({p: new[p] for p in new if p not in graph.documents})
            path, data = compose(graph, draft, today, on_branches)
            if path.casefold() in taken or graph.snapshot.exists(path):
                raise NoteExistsError(workspace, taken.get(path.casefold(), path))
            new[path], taken[path.casefold()] = data, path
        apply_checked(first, [create(path, data) for path, data in new.items()], warn)
    for path in new:
        _warn_of_other_format(first, path, warn)
    return list(new)


def _warn_of_other_format(graph: Graph, path: str, warn: Warn) -> None:
    beside = [each for each in graph.notes if paths.folder_of(each) == paths.folder_of(path)]
    if beside and all(map(paths.other_format, beside)):
        warn(
            f"The notes beside it are {paths.other_format(beside[-1])}, but kmgen writes only "
            "Markdown. It reads both. If your own site does not, convert the new file with pandoc."
        )


def apply_checked(graph: Graph, edits: Iterable[Edit], warn: Warn) -> dict[str, Content]:
    """Apply edits, unless they introduce an error in the files that they write.

    The caller must hold `writer.writing` from the time it loads the graph.
    """
    workspace = graph.workspace
    before, after = writer.prepare(workspace, edits)
    findings = [
        each._replace(path=workspace.display_path(each.path))
        for each in _new_findings(graph, after)
    ]
    if errors := [each for each in findings if each.severity == ERROR]:
        raise RejectedError(_NOTHING_WRITTEN, errors)
    writer.write(workspace, before, after)
    for each in findings:
        warn(each.without_severity)
    return after


def require_editable(note: Note, by_hand: str = "Make the change") -> None:
    if name := paths.other_format(note.path):
        raise KmgenError(f"{note.path} is {name}, which kmgen does not write. {by_hand} by hand.")
    if not note.editable:
        raise KmgenError(f"{note.path} has an error, so kmgen did not edit it. See `kmgen check`.")


def paths_on_branches(workspace: Workspace) -> set[str]:
    """Return the collections' documents on all local and remote-tracking branches."""
    if workspace.repo is None:
        return set()
    found = (refs.files_on_branches(workspace.repo, folder) for folder in workspace.dirs)
    return {path for files in found for path in files if paths.is_document(path)}


def findings_in(graph: Graph, documents: Collection[str]) -> list[Finding]:
    """Return what a commit's rules find in these documents."""
    rules = [rule for rule in engine.COMMIT_RULES if rule not in engine.SCAN_RULES]
    found = engine.run(CheckContext(graph, documents=documents, files=()), rules)
    # Scanned here, because the scan rules skip private files such as those in the inbox.
    for path, data in graph.snapshot.contents(documents).items():
        found += scan_text(path, editable_text(data).content, graph.config.patterns)
    unreadable = CheckContext(graph, documents=documents).parse_findings("unreadable-file")
    return engine.finish([*found, *unreadable], graph.config)


def _new_findings(graph: Graph, changes: Mapping[str, Content]) -> list[Finding]:
    old = {(each.rule, each.path, each.subject) for each in findings_in(graph, changes)}
    found = findings_in(graph.after(changes), changes)
    return [each for each in found if (each.rule, each.path, each.subject) not in old]


def refuse_secrets(workspace: Workspace, given: Mapping[str, str]) -> None:
    """Raise if a value contains a secret. Call it before slugifying, which hides one from scans."""
    for name, text in given.items():
        found = engine.finish(scan_text(name, text, workspace.config.patterns), workspace.config)
        if secrets := [each for each in found if each.rule == "secret" and each.severity == ERROR]:
            raise RejectedError(_NOTHING_WRITTEN, secrets)
