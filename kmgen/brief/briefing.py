"""Putting a brief together."""

from collections.abc import Sequence

from kmgen.brief import leads, warnings
from kmgen.brief.catalog import Catalog
from kmgen.brief.dependents import CODE_GRAPH, CodeGraphError
from kmgen.brief.freshness import fingerprint
from kmgen.brief.leads import INFERRED, STATED, Lead
from kmgen.brief.model import Brief, BriefNote, BriefWarning, some
from kmgen.brief.ranking import rank
from kmgen.brief.render import fit
from kmgen.brief.subject import Subject
from kmgen.git import refs
from kmgen.git.repo import GitError
from kmgen.workspace.project import project_workspace
from kmgen.workspace.workspace import Workspace

DEFAULT_BUDGET = 2000
_SHALLOW = (
    "This clone is shallow, so drift and the code that landed with older notes are unknown. "
    "Run `git fetch --unshallow` to see them."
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
    """`paths` are files or folders, absolute or from the repo's root, and need not exist.

    With none of `paths`, `since` and `about`, the brief is of the uncommitted change.
    """
    # Another graph's globs are held against the code of the current project.
    is_own = workspace.home.name == "project"
    project = workspace if is_own else project_workspace(start=workspace.start or workspace.root)
    subject = Subject(project, paths, since, about)
    return _Briefing(workspace, subject, budget, is_own).compose(about, stated_only)


class _Briefing:
    def __init__(self, workspace: Workspace, subject: Subject, budget: int, is_own: bool) -> None:
        self._workspace, self._subject, self._budget, self._is_own = (
            workspace,
            subject,
            budget,
            is_own,
        )
        tree = workspace.work_tree()
        self._code = tree if is_own else subject.workspace.work_tree()
        status = subject.status if is_own else None
        self._catalog = Catalog(workspace, tree, fingerprint(workspace, tree, status))
        self._unknown: list[str] = []

    def compose(self, about: str | None, stated_only: bool) -> Brief:
        workspace, subject, catalog = self._workspace, self._subject, self._catalog
        governing = sorted(leads.governing(catalog, subject))
        cited = sorted(leads.cited(catalog, subject, self._code)) if self._is_own else []
        found, warned = governing + cited, list[BriefWarning]()
        if about:
            from kmgen.brief.plans import match_plan

            planned, warned = match_plan(workspace, catalog, about)
            found += planned
        if self._is_own and subject.files and not stated_only:
            found += self._inferred()
        ranked = rank(catalog, found)
        warned += self._side_effects(governing, cited, ranked)
        shallow = self._is_own and workspace.repo and refs.shallow_edge(workspace.repo)
        if shallow and (governing or (subject.files and not stated_only)):
            self._unknown.append(_SHALLOW)
        if subject.files and (broken := catalog.broken_notes()):
            names = some([workspace.display_path(path) for path in broken])
            self._unknown.append(
                f"A bad header may hide what is governed by {names}. Run `kmgen check`."
            )
        return self._fitted(ranked, warned)

    def _inferred(self) -> list[Lead]:
        try:
            return list(leads.inferred(self._catalog, self._subject))
        except GitError:
            self._unknown.append(
                "Git could not read all of the history here, as in a partial clone, "
                "so no ties were inferred."
            )
            return []

    def _side_effects(
        self, governing: list[Lead], cited: list[Lead], ranked: list[Lead]
    ) -> list[BriefWarning]:
        subject, cards = self._subject, [lead.card for lead in governing]
        found = list(warnings.contradictions(subject, self._code, cards, self._unknown))
        # Citing code stands in for `governs` only where a note has none.
        ruling = governing + [lead for lead in cited if lead.card.governs is None]
        found += warnings.outside_budget(subject, ruling)
        try:
            found += warnings.many_dependents(subject, [x for x in ranked if x.source == STATED])
        except CodeGraphError as error:
            self._unknown.append(
                f"Dependents are unknown, as {CODE_GRAPH} can't be read: {error}. Build it again."
            )
        found += warnings.retired({lead.card.path: lead for lead in cited + governing}.values())
        if self._is_own:
            # Drift costs a look at history for each note, so only the first in rank get one.
            first = {lead.card.path for lead in ranked[: max(10, self._budget // 40)]}
            live = [x for x in governing if x.card.in_force and x.card.path in first]
            found += warnings.drifting(subject, live)
        return found

    def _fitted(self, ranked: list[Lead], warned: list[BriefWarning]) -> Brief:
        shown, masked = self._workspace.display_path, self._masked
        notes = tuple(map(self._as_note, ranked))
        warned = [w._replace(note=shown(w.note), message=masked(w.message)) for w in warned]
        unknown = tuple(map(masked, self._unknown))
        return fit(Brief(notes, tuple(warned), {}, unknown, self._budget))

    def _as_note(self, lead: Lead) -> BriefNote:
        card, possible = lead.card, lead.source == INFERRED
        return BriefNote(
            self._workspace.display_path(card.path),
            card.title,
            card.label,
            card.kind,
            card.status,
            f"possible: {lead.reason}" if possible else lead.reason,
            possible,
            card.summary,
            card.acceptance,
            card.contract,
        )

    def _masked(self, text: str) -> str:
        from kmgen.sensitive.scanner import mask

        return mask(text, self._workspace.config.patterns)
