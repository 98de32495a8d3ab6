"""Build a brief: find the notes, rank them, add warnings and fit the budget."""

from collections.abc import Sequence

from kmgen.brief import candidates, warnings
from kmgen.brief.candidates import INFERRED, STATED, Candidate, rank
from kmgen.brief.catalog import BriefCatalog
from kmgen.brief.code_graph import CODE_GRAPH, CodeGraphError
from kmgen.brief.render import CHANGES, Brief, BriefChange, BriefNote, BriefWarning, fit
from kmgen.brief.subject import Subject
from kmgen.core.terminal import join_some
from kmgen.git import refs
from kmgen.git.repo import GitError
from kmgen.notes.code_rule import FORBID
from kmgen.workspace.absent import unfetched_sources
from kmgen.workspace.collection import PROJECT
from kmgen.workspace.project import project_workspace
from kmgen.workspace.workspace import Workspace

DEFAULT_BUDGET = 2000
_SHALLOW = (
    "This clone is shallow, so drift and the code committed with older notes are unknown. "
    "Run `git fetch --unshallow` to see them."
)
_PARTIAL = (
    "Git could not read the full history (is this a partial clone?), "
    "so no code links were inferred."
)


def brief(
    workspace: Workspace,
    *,
    paths: Sequence[str] = (),
    since: str | None = None,
    about: str | None = None,
    budget: int = DEFAULT_BUDGET,
    stated_only: bool = False,
) -> Brief:
    """Return the notes and warnings for some paths, a change or a plan.

    `paths` are files or folders, absolute or relative to the root, and need not exist.
    With none of `paths`, `since` and `about`, the brief covers the uncommitted change.
    """
    # The globs of a personal or named collection are matched against the current project.
    project = workspace
    if workspace.home.name != PROJECT:
        project = project_workspace(start=workspace.start or workspace.root)
    subject = Subject(project, paths, since, about)
    return _BriefBuilder(workspace, subject, budget).build(about, stated_only)


class _BriefBuilder:
    def __init__(self, workspace: Workspace, subject: Subject, budget: int) -> None:
        self._workspace, self._subject, self._budget = workspace, subject, budget
        self._in_project = workspace is subject.workspace
        tree = workspace.work_tree()
        self._code = tree if self._in_project else subject.workspace.work_tree()
        self._catalog = BriefCatalog(workspace, tree)
        self._changes: list[BriefChange] = []
        self._unknown = [each.message for each in unfetched_sources(workspace)]

    def build(self, about: str | None, stated_only: bool) -> Brief:
        workspace, subject, catalog = self._workspace, self._subject, self._catalog
        governing = sorted(candidates.governing(catalog, subject))
        cited = sorted(candidates.cited(catalog, subject, self._code)) if self._in_project else []
        found, warned = governing + cited, list[BriefWarning]()
        if about:
            from kmgen.brief.plans import match_plan  # Only a plan needs the search engine.

            planned, warned = match_plan(workspace, catalog, about)
            found += planned
        if self._in_project and subject.files and not stated_only:
            try:
                found += list(candidates.inferred(catalog, subject))
            except GitError:
                self._unknown.append(_PARTIAL)
        ranked = rank(catalog, found)
        warned += self._warnings(governing, cited, ranked)
        shallow = self._in_project and workspace.repo and refs.shallow_boundary(workspace.repo)
        if shallow and (governing or (subject.files and not stated_only)):
            self._unknown.append(_SHALLOW)
        if subject.files and catalog.invalid_notes:
            names = join_some([workspace.display_path(path) for path in catalog.invalid_notes])
            self._unknown.append(
                f"Invalid front matter may hide what is governed by {names}. Run `kmgen check`."
            )
        if self._in_project and subject.touches_notes:
            from kmgen.brief.changes import note_changes  # This loads the notes, and the parser.

            self._changes += note_changes(subject, self._code, self._unknown)
        return self._finish(ranked, warned)

    def _check_rules(self, governing: list[Candidate]) -> list[BriefWarning]:
        """Return the rules that are broken, and note the exceptions as changes."""
        subject, fields = self._subject, self._catalog.fields
        own = [rule for each in governing for rule in fields(each.note.path).rules]
        if not (own and subject.may_add_lines):
            return []
        from kmgen.brief import rules  # Only a change to governed code needs the engine.

        self._changes += rules.exceptions(subject, self._code, own)
        return list(rules.contradictions(subject, self._code, own, self._unknown))

    def _warnings(
        self, governing: list[Candidate], cited: list[Candidate], ranked: list[Candidate]
    ) -> list[BriefWarning]:
        subject, catalog = self._subject, self._catalog
        found = self._check_rules(governing)
        # A citation counts as `governs` only for a note that has none.
        only_cited = [each for each in cited if catalog.fields(each.note.path).governs is None]
        found += warnings.outside_budget(catalog, subject, governing + only_cited)
        try:
            found += warnings.many_dependents(subject, [x for x in ranked if x.source == STATED])
        except CodeGraphError as error:
            self._unknown.append(
                f"Dependents are unknown, as {CODE_GRAPH} can't be read: {error}. Build it again."
            )
        found += warnings.retired({each.note.path: each for each in cited + governing}.values())
        if self._in_project:
            # Measuring drift reads history for each note, so only the top notes are measured.
            top = {each.note.path for each in ranked[: max(10, self._budget // 40)]}
            top = {path for path in top if not self._workspace.source_of(path)}
            in_force = [x for x in governing if x.note.in_force and x.note.path in top]
            found += warnings.drifting(catalog, subject, in_force)
        return found

    def _finish(self, ranked: list[Candidate], warned: list[BriefWarning]) -> Brief:
        shown, mask = self._workspace.display_path, self._mask
        notes = tuple(map(self._as_note, ranked))
        warned = [w._replace(note=shown(w.note), message=mask(w.message)) for w in warned]
        unknown = tuple(map(mask, self._unknown))
        changes = sorted(
            self._changes, key=lambda each: (CHANGES.index(each.change), each.is_minor)
        )
        masked = tuple(each._replace(detail=mask(each.detail)) for each in changes)
        return fit(Brief(notes, tuple(warned), {}, unknown, self._budget, masked))

    def _as_note(self, candidate: Candidate) -> BriefNote:
        note, possible = candidate.note, candidate.source == INFERRED
        fields = self._catalog.fields(note.path)
        reason = "; ".join([candidate.reason, *note.remarks(self._workspace.display_path)])
        return BriefNote(
            self._workspace.display_path(note.path),
            note.title,
            note.label,
            note.kind,
            note.status,
            f"possible: {reason}" if possible else reason,
            possible,
            # At format 1, programs get the problem that a lesson describes, as they always did.
            note.summary if note.kind == "adr" else note.versioned_summary,
            fields.acceptance,
            fields.contract,
            tuple(self._mask(r.entry.summary) for r in fields.rules if r.entry.kind != FORBID),
            "; ".join(
                [candidate.short_reason or candidate.reason, *note.remarks(self._short_name)]
            ),
        )

    def _short_name(self, path: str) -> str:
        view = self._catalog.view(path)
        return view.code or view.title

    def _mask(self, text: str) -> str:
        from kmgen.sensitive.scanner import mask  # Most briefs have no warning to mask.

        return mask(text, self._workspace.config.patterns)
