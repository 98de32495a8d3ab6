"""Make a note from commits. Nothing is added to what they say."""

import datetime
import re
from collections.abc import Iterator, Sequence

from kmgen.authoring import placement, templating
from kmgen.authoring.compose import Draft, template_of
from kmgen.authoring.create import create_note
from kmgen.codelinks.file_globs import narrowest_globs
from kmgen.codelinks.file_history import MAX_RELATED_FILES
from kmgen.codelinks.file_kinds import in_notes_folder, is_source_file, is_test_file
from kmgen.core.errors import KmgenError, Warn
from kmgen.core.text import truncate
from kmgen.git.remotes import Host, host_of
from kmgen.git.repo import Repo
from kmgen.graph.graph import Graph
from kmgen.importers.commits.habits import Habits
from kmgen.importers.commits.sections import with_explanation
from kmgen.importers.commits.selection import Selection, select
from kmgen.notes import markup

_MAX_TITLE_LENGTH = 100
_MAX_GLOBS = 5


def title_of(selection: Selection) -> str:
    if title := truncate(selection.main.title, _MAX_TITLE_LENGTH).removesuffix("."):
        return title
    raise KmgenError("The commit's message has no subject. Give the note a TITLE.")


def draft_from(graph: Graph, selection: Selection, given: Draft) -> Draft:
    """Fill in whatever `given` leaves open. Its body, if any, replaces the explanation."""
    code = changed_code(graph, selection)
    habits = Habits(graph, f"{given.title} {selection.main.subject}", selection.explanation, code)
    globs = tuple(narrowest_globs(code, graph.snapshot.all_paths)) if code else ()
    can_govern = given.kind in ("lesson", "adr") and 0 < len(globs) <= _MAX_GLOBS
    draft = given._replace(
        category=given.category or (habits.category() if given.kind == "lesson" else None),
        tags=given.tags or habits.tags(),
        governs=given.governs or (globs if can_govern else None),
    )
    body = (given.body or "").strip()
    if not body:
        today = datetime.date.today().isoformat()
        folder = placement.folder_for(graph, draft.kind, draft.category, today)
        template = template_of(graph, draft, folder)
        filled = templating.fill(template, draft.kind, draft.title, draft.title, today)
        body = with_explanation(filled, selection.paragraphs)
        draft = draft._replace(is_unfinished=True)
    return draft._replace(body=_with_references(body, "\n".join(_references(selection))))


def changed_code(graph: Graph, selection: Selection) -> list[str]:
    """Return the changed source files that still exist, or the tests if there is nothing else."""
    if graph.workspace.repo is None or graph.workspace.root != selection.repo.root:
        return []
    present = graph.snapshot.all_paths
    outside = (path for path in selection.files if not in_notes_folder(graph.workspace, path))
    code = [path for path in outside if is_source_file(path)]
    code = [path for path in code if not is_test_file(path)] or code
    return [path for path in code if path in present] if len(code) <= MAX_RELATED_FILES else []


def _with_references(body: str, listed: str) -> str:
    if heading := re.search(r"(?mi)^#+ References *$", body):
        return f"{body[: heading.end()]}\n\n{listed}{body[heading.end() :]}"
    return f"{body}\n\n## References\n\n{listed}"


def _references(selection: Selection) -> Iterator[str]:
    host = host_of(selection.repo)

    def commit(id_: str) -> str:
        return f"[`{id_[:10]}`]({host.commit(id_)})" if host else f"`{id_[:10]}`"

    messages = [message for _, message in selection.commits]
    for each, message in selection.commits:
        subject = f": {markup.escape(message.title)}" if message.title else ""
        yield f"- Commit {commit(each.id)}, {each.date}{subject}"
    for id_ in dict.fromkeys(each for message in messages for each in message.reverted):
        yield f"- Reverts {commit(id_)}"
    requests = {message.pull_request for message in messages}
    for name in dict.fromkeys(each for message in messages for each in message.references):
        is_request = name in requests or "!" in name
        yield f"- {'Pull request' if is_request else 'See'} {_linked(name, host, is_request)}"


def _linked(name: str, host: Host | None, is_request: bool) -> str:
    if re.fullmatch(r"https?://[^\s<>]+", name):
        return f"<{name}>"
    if not (host and re.fullmatch(r"[#!]\d{1,9}", name)):
        return markup.escape(name)
    number = int(name[1:])
    return f"[{name}]({host.pull_request(number) if is_request else host.issue(number)})"


def write_drafts(graph: Graph, repo: Repo, ids: Sequence[str], warn: Warn) -> Iterator[str]:
    """Save a draft lesson for each commit, and yield its path. One that fails is reported."""
    stems, today = placement.FreeStems(graph), datetime.date.today().isoformat()
    for id_ in ids:
        try:
            selection = select(repo, id_, graph.config.patterns)
            given = Draft("lesson", title_of(selection), fields={"draft": True})
            draft = draft_from(graph, selection, given)
            folder = placement.folder_for(graph, "lesson", draft.category, today)
            name = placement.style_for(graph, "lesson", folder).stem(draft.title, today, None)
            yield create_note(graph.workspace, draft._replace(stem=stems.take(name)), warn)
        except KmgenError as error:
            warn(f"No draft was saved for {id_[:10]}. {error}")
