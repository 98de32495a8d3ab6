"""Tools that create a note, from its text or from a template."""

import os
import re
from typing import Annotated, Literal

from pydantic import Field

from kmgen.authoring import prose
from kmgen.authoring.compose import Draft
from kmgen.authoring.create import NoteExistsError, create_note
from kmgen.authoring.from_template import create_from_template
from kmgen.authoring.governing import as_glob
from kmgen.authoring.revising import revise
from kmgen.core.config import STATUSES
from kmgen.core.errors import KmgenError
from kmgen.core.yaml_writer import Value
from kmgen.generate import writer
from kmgen.mcp import graphs
from kmgen.mcp.call import ToolCall
from kmgen.mcp.locations import locate
from kmgen.mcp.parameters import Fields, Texts, Unpacked, Writing
from kmgen.mcp.replies import CodedError, Reply
from kmgen.notes.dialects.vocabulary import STATUS_WORDS, find_word, fold
from kmgen.notes.front_matter import read_front_matter
from kmgen.search.similar import near_duplicates
from kmgen.workspace.workspace import Workspace

_COPIED_FIELDS = ("version", "implements", "as_of_commit", "last_updated", "search_aliases")
_PREFIXES = {"adr": r"(?i:ADR)[- ]?\d+\s*[:.–—-]?\s+", "session": r"\d{4}-\d\d-\d\d[\s:–—-]+(?=\w)"}


class Git(Fields):
    branch: str = ""
    commit: str = ""
    commit_short: str = ""
    author: str = ""
    pr: str = ""
    issue: str = ""


class Related(Fields):
    adrs: Texts = Field(default_factory=list)
    lessons: Texts = Field(default_factory=list)
    kg_entries: Texts = Field(default_factory=list)


class Metadata(Fields):
    title: str
    category: str = ""
    tags: Texts = Field(default_factory=list)
    governs: Texts = Field(default_factory=list, description="Globs of the code that it is about")
    status: str = Field("", description="Of an ADR: Proposed (default), Accepted…")
    existing_file: str = Field("", alias="existingFile", description="A note to add to")
    related_adrs: Texts = Field(default_factory=list)
    related_lessons: Texts = Field(default_factory=list)
    related_docs: Texts = Field(default_factory=list)
    related: Related = Field(default_factory=Related)
    git: Git = Field(default_factory=Git, description="Leave out: the commit hook stamps it")
    version: str = ""
    implements: str = ""
    as_of_commit: str = ""
    last_updated: str = ""
    search_aliases: Texts = Field(default_factory=list)


class CaptureArgs(Writing):
    content: str = Field(description="Markdown, without front matter")
    type: Literal["lesson", "adr", "session", "concept"]
    metadata: Annotated[Metadata, Unpacked]
    overwrite: bool = Field(False, description="Replace existingFile's text; only if the user asks")
    target_kg: str = Field("", description="A registered knowledge base, as `name`")
    workspace_root: str = Field("", description="Another registered project")
    sticky: bool = Field(False, description="Has no effect")

    def graph_name(self) -> tuple[str, str]:
        return self.name or self.target_kg, "name"

    def workspace(self) -> str:
        return self.workspace_root


def kg_capture(call: ToolCall, args: CaptureArgs) -> Reply:
    """Save a lesson (problem, cause, fix), a decision (adr) or a session's summary as a note. Use
    it when something was learned or decided that the team will need again."""
    in_title, title = graphs.take_marker(call, args.metadata.title)
    in_content, content = graphs.take_marker(call, args.content)
    workspace = graphs.resolve(call, args, in_title or in_content)
    try:
        draft = _draft(call, workspace, args, title, content)
        if args.metadata.existing_file:
            workspace, path = locate(call, args, args.metadata.existing_file, workspace)
            _update(call, workspace, path, draft, overwrite=args.overwrite)
            return _saved("updated", workspace, path)
        return _saved("created", workspace, _create(call, workspace, draft))
    except NoteExistsError as error:
        message = f"{error} To add to it, pass it as metadata.existingFile."
        raise CodedError("CONFLICT", message, filePath=workspace.absolute(error.path)) from None
    except graphs.SkippedError:
        raise
    except KmgenError as error:
        code = "IO_ERROR" if isinstance(error.__context__, OSError) else "VALIDATION_ERROR"
        raise CodedError(code, str(error)) from None


def _create(call: ToolCall, workspace: Workspace, draft: Draft) -> str:
    similar = near_duplicates(workspace, draft.title, draft.body or "")
    path = create_note(workspace, draft, call.notify)
    visible = graphs.load(call, workspace).notes if similar else {}
    for other in filter(visible.__contains__, similar):
        call.notify(f"A similar note exists: {workspace.display_path(other)}")
    return path


def _update(
    call: ToolCall, workspace: Workspace, path: str, draft: Draft, *, overwrite: bool
) -> None:
    with writer.writing(workspace):
        graph = graphs.load(call, workspace)
        if path not in graph.notes:
            shown = workspace.display_path(path)
            raise KmgenError(f"{shown} is not a note. Leave out existingFile to create one.")
        revise(graph, graph.notes[path], draft, call.notify, overwrite=overwrite)


def _saved(status: str, workspace: Workspace, path: str) -> Reply:
    return {
        "status": status,
        "filePath": workspace.absolute(path),
        "relativePath": path.removeprefix(f"{workspace.collection_of(path).dir}/"),
        "path": workspace.display_path(path),
        "indexResult": "searchable",
    }


def _draft(
    call: ToolCall, workspace: Workspace, args: CaptureArgs, title: str, content: str
) -> Draft:
    def clean(text: str) -> str:
        text = prose.writable(text)
        cleaned = prose.without_addresses(text)
        if cleaned != text:
            call.notify("An e-mail address was left out: kmgen writes none into a note.")
        return cleaned

    given, content = args.metadata, prose.writable(content)
    front_matter = read_front_matter(content)
    if front_matter.syntax and not front_matter.problem:
        call.notify("The front matter in `content` was dropped. Fields go in `metadata`.")
        content = content[front_matter.body_start :]
    if not content.strip():
        raise KmgenError("`content` is empty. Give the note's text.")
    fields: dict[str, Value] = {
        key: clean(value) if isinstance(value, str) else list(map(clean, value))
        for key in _COPIED_FIELDS
        if (value := getattr(given, key))
    }
    # Only lessons are filed by category; KMGraph keeps that of other kinds in front matter.
    category = clean(given.category)
    fields |= {"category": category} if category and args.type != "lesson" else {}
    fields |= {"related_docs": docs} if (docs := _other_documents(given)) else {}
    return Draft(
        args.type,
        re.sub(f"^{_PREFIXES.get(args.type, '')}", "", clean(title)),
        (category or None) if args.type == "lesson" else None,
        tuple(map(clean, given.tags)),
        links=_links(given),
        governs=tuple(as_glob(workspace, each) for each in given.governs) or None,
        body=clean(content),
        status=_status(given.status),
        fields=fields | _stamp(given.git),
    )


def _links(given: Metadata) -> tuple[str, ...]:
    names = [
        *given.related_adrs,
        *given.related.adrs,
        *given.related_lessons,
        *given.related.lessons,
    ]
    bare = (re.sub(r"^\[\[([^|\]]*).*", r"\1", name.strip()) for name in names)
    return tuple(re.sub(r"^#?(?=\d+$)", "ADR-", name) for name in bare if name)


def _other_documents(given: Metadata) -> list[str]:
    """Return the related documents, which may be URLs or files outside the notes folder."""
    return [prose.without_addresses(each) for each in given.related_docs + given.related.kg_entries]


def _status(word: str) -> str | None:
    status = find_word(fold(word), STATUS_WORDS)
    if word and status not in STATUSES:
        raise KmgenError(f"'{word}' is not a status. Use one of: {', '.join(STATUSES)}.")
    return status or None


def _stamp(git: Git) -> dict[str, Value]:
    commit = git.commit or git.commit_short
    stated = {"branch": git.branch, "commit": commit, "pr": git.pr, "issue": git.issue}
    author = prose.name_without_address(git.author)
    fields: dict[str, Value] = {"author": author, "git": {k: v for k, v in stated.items() if v}}
    return {key: value for key, value in fields.items() if value}


class ScaffoldArgs(Writing):
    template: str = Field(description="lesson, adr, concept, session, or a template's path")
    output_path: str = Field(description="A new .md file in the notes folder")
    variables: Annotated[dict[str, str], Unpacked] = Field(default_factory=dict)


def kg_scaffold(call: ToolCall, args: ScaffoldArgs) -> str:
    """Make an outline from a template, to fill in by hand. With the text ready, use kg_capture."""
    by_path = os.path.isabs(args.output_path) and not args.names_a_graph()
    near = graphs.current_workspace(call) if by_path else graphs.resolve(call, args)
    workspace, path = locate(call, args, args.output_path, near)
    create_from_template(workspace, args.template, path, args.variables, call.notify)
    return f"Created {workspace.display_path(path)}."
