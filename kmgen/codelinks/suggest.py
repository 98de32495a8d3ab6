"""Suggest globs for notes' `governs`, from their words, the files they name, and citations."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from kmgen.codelinks import written_globs
from kmgen.codelinks.code_words import CodeIndex, as_query, count_terms, read_terms
from kmgen.codelinks.file_globs import CodeTree
from kmgen.codelinks.file_history import MAX_RELATED_FILES
from kmgen.codelinks.file_kinds import in_notes_folder, is_source_file
from kmgen.codelinks.glob_choice import DATA_SUFFIXES, STATED, Evidence, Suggestion, choose_globs
from kmgen.codelinks.named_files import FileFinder, names_in_notes
from kmgen.codelinks.stated import CITES, code_map
from kmgen.core import paths
from kmgen.core.globs import Exclusions, Globs
from kmgen.core.progress import Progress, silent
from kmgen.core.text import text_or_empty
from kmgen.git.change import Change
from kmgen.git.code_files import vendored_or_generated
from kmgen.graph.graph import Graph
from kmgen.notes.blocks import without_blocks
from kmgen.notes.note import PATH, Note
from kmgen.workspace.collection import PERSONAL, PROJECT
from kmgen.workspace.workspace import Workspace

_MAX_SAMPLED_NOTES = 400
_MAX_FILES_UNASKED = 2000
_MAX_NOTES_PER_CHANGE = 2
_MAX_CITED_NOTES = 20  # A file that cites more is a list of records.


def notes_without_governs(graph: Graph) -> list[Note]:
    """Return the notes in force that could govern code, and don't say which."""
    unstated = (note for note in graph.shared.values() if note.governs is None)
    return [note for note in unstated if note.kind != "session" and graph.in_force(note)]


def suggest_globs(
    graph: Graph, notes: Sequence[Note], progress: Progress = silent
) -> dict[str, list[Suggestion]]:
    """Return the globs for each note that has any. Both notes and globs are best first."""
    if graph.workspace.home.name == PERSONAL:
        return {}
    graph.workspace.require_repo("Suggesting globs")
    return _Suggester(graph).suggest(notes, _citing_files(graph), progress) if notes else {}


def globs_for_new_note(workspace: Workspace, path: str) -> list[Suggestion]:
    """Return globs for a note that was just made. A large repository is not read for it."""
    if workspace.repo is None or workspace.home.name != PROJECT:
        return []
    graph = Graph.load(workspace)
    if path not in graph.notes:
        return []
    suggester = _Suggester(graph, is_new=True)
    found = suggester.suggest([graph.notes[path]], {}, silent)
    globs = found.get(path, [])
    return [each for each in globs if each.is_stated] or globs


class _Suggester:
    def __init__(self, graph: Graph, *, is_new: bool = False) -> None:
        self._graph, self._workspace, self._is_new = graph, graph.workspace, is_new
        self._repo = self._workspace.require_repo("Suggesting globs")
        self._code = own_code(graph)
        self._tree = CodeTree(self._code)
        self._finder = FileFinder({path: path for path in self._code})
        self._folders = defaultdict(list)
        for folder in {folder for path in self._tree.files for folder in paths.folders_above(path)}:
            self._folders[paths.name_of(folder)].append(folder)

    def suggest(
        self, notes: Sequence[Note], citing: dict[str, set[str]], progress: Progress
    ) -> dict[str, list[Suggestion]]:
        graph = self._graph
        texts = self._texts([note.path for note in notes])
        names = names_in_notes(graph, texts)
        named = {note.path: self._named_files(note, names[note.path]) for note in notes}
        titles = {note.path: f"{note.title} {paths.stem_of(note.path)}" for note in notes}
        index = self._index([f"{titles[path]} {text}" for path, text in texts.items()], progress)
        added, changed = self._uncommitted()
        found = {}
        for done, note in enumerate(notes):
            progress("Matching notes", done, len(notes))
            path, governed = note.path, Globs(note.governs or ())
            query = as_query(titles[path], texts[path])
            stated = named[path] | citing.get(path, set())
            matches = [
                match
                for match in index.search(query, stated)
                if match.file in stated or self._may_match_by_words(note, match.file)
                if not governed.matches(match.file)
            ]
            evidence = Evidence(
                note.title,
                query,
                matches,
                self._ungoverned(citing.get(path, set()), governed),
                self._ungoverned(named[path], governed),
                self._named_folders(texts[path]),
                self._ungoverned(changed if self._is_new or path in added else set(), governed),
            )
            globs = self._with_written(note, texts[path], choose_globs(evidence, self._tree))
            if globs:
                # `governs` sets where a note's rules block commits, which a person must decide.
                found[path] = [each._replace(sure=each.sure and not note.rules) for each in globs]
        order = sorted(found, key=lambda path: (not found[path][0].sure, -found[path][0].score))
        return {path: found[path] for path in order}

    def _may_match_by_words(self, note: Note, file: str) -> bool:
        """Rule out data, and other packages if the note's own has a folder of records."""
        package = re.sub(r"(?:^|/)(?:docs?(?:/.*)?|[^/]*)$", "", note.collection, count=1)
        is_own = len(self._workspace.dirs) == 1 or not self._tree.below(package)
        return (is_own or paths.is_within(file, package)) and not file.endswith(DATA_SUFFIXES)

    def _with_written(self, note: Note, text: str, found: list[Suggestion]) -> list[Suggestion]:
        """Add the author's own globs, which are reason enough for a wide one."""
        listed = written_globs.in_files_field(text) if note.governs is None else []
        if listed and any(map(Globs(listed).matches, self._code)):
            return [Suggestion(glob, "its `files` field has it", STATED, True) for glob in listed]
        for glob in written_globs.in_code_spans(text):
            files = set(filter(Globs([glob]).matches, self._code))
            if self._ungoverned(files, Globs([*(note.governs or ()), *(s.glob for s in found)])):
                # The note may be a convention for all of that code, with one file as an example.
                is_wide = self._tree.is_wide(len(files))
                found = [each._replace(sure=each.sure and not is_wide) for each in found]
                return [*found, Suggestion(glob, "its text has this glob", 0)]
        return found

    def _ungoverned(self, files: set[str], governed: Globs) -> set[str]:
        return {file for file in files & self._code if not governed.matches(file)}

    def _index(self, texts: list[str], progress: Progress) -> CodeIndex:
        if self._is_new and len(self._tree.files) > _MAX_FILES_UNASKED:
            return CodeIndex({}, (), ())
        wanted = {term for text in texts for term in count_terms(text)}
        every = sorted(self._graph.shared)
        sample = self._texts(every[:: len(every) // _MAX_SAMPLED_NOTES + 1])
        terms = read_terms(self._workspace, self._tree.files, progress)
        return CodeIndex(terms, wanted, sample.values())

    def _texts(self, wanted: list[str]) -> dict[str, str]:
        """Return each note's text without generated blocks, which quote other notes."""
        contents = self._graph.snapshot.contents(wanted)
        return {path: without_blocks(text_or_empty(contents.get(path))) for path in wanted}

    def _named_files(self, note: Note, names: list[str]) -> set[str]:
        linked = {link.place for link in note.links if link.form == PATH}
        return linked.union(filter(None, map(self._finder.find, names))) & self._code

    def _named_folders(self, text: str) -> set[str]:
        named: set[str] = set()
        for written in set(re.findall(r"`(?:\./)?([\w.@-]+[/.][\w./@-]*?)[/*]*`", text)):
            # A package, as in `shop.domain`, names a folder too.
            name = written.rstrip("/") if "/" in written else written.replace(".", "/")
            same_name = self._folders.get(paths.name_of(name), ())
            found = [folder for folder in same_name if f"/{folder}".endswith(f"/{name}")]
            named.update(found if len(found) == 1 else ())
        return named

    def _uncommitted(self) -> tuple[set[str], set[str]]:
        """Return the notes added and the code changed, unless the change has many subjects."""
        change = Change.uncommitted(self._repo)
        added = self._graph.notes.keys() & change.added
        changed = self._code.intersection(change.differences[0].written)
        return (
            added if len(added) <= _MAX_NOTES_PER_CHANGE else set(),
            changed if len(changed) <= MAX_RELATED_FILES else set(),
        )


def own_code(graph: Graph) -> set[str]:
    """Return the source files and tests that a note could govern."""
    workspace, excluded = graph.workspace, Exclusions(graph.config.exclude)
    files = {
        path
        for path in graph.snapshot.all_paths
        if is_source_file(path) and not path.endswith("/")
        if not (in_notes_folder(workspace, path) or excluded.matches(path))
    }
    return files - vendored_or_generated(workspace.repo, files) if workspace.repo else files


def _citing_files(graph: Graph) -> dict[str, set[str]]:
    links = [link for link in code_map(graph) if link.reason == CITES]
    cited = Counter(link.code for link in links)
    citing = defaultdict(set)
    for link in links:
        if cited[link.code] <= _MAX_CITED_NOTES:
            citing[link.note].add(link.code)
    return citing
