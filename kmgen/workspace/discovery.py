"""Find the folders of decisions, proposals and lessons in a repository that names none."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kmgen.core import paths
from kmgen.core.globs import Exclusions
from kmgen.git.code_files import all_files, vendored_or_generated
from kmgen.notes import names
from kmgen.notes.dialects.vocabulary import KIND_FOLDERS, NOT_NOTES, STATUS_WORDS, fold, uncamel
from kmgen.workspace import evidence, places
from kmgen.workspace.evidence import DECISIONS, LESSONS, POSTMORTEMS, PROPOSALS
from kmgen.workspace.nearest import DOC_FOLDERS, package_of
from kmgen.workspace.workspace import Workspace

LOOKED_FOR = (
    "the config of ADR tools (such as .adr-dir and .log4brains.yml), folders with names such as "
    "adr, decisions, rfcs and postmortems, and folders of numbered or dated records"
)
_PATH = r"""[ \t]*["']?([^\s"'#,]+)"""
# For each tool's config file, a pattern that captures the folders that it names.
_TOOL_CONFIGS = {
    ".adr-dir": r"\A\s*(.*\S)",
    ".adr.json": rf'"path"\s*:{_PATH}',
    ".log4brains.yml": rf"(?m)^[ \t-]*adrFolder:{_PATH}",
    "adrs.toml": rf"(?m)^adr_dir *={_PATH}",
    "adrgen.config.yml": rf"(?m)^directory:{_PATH}",
    "catalog-info.yaml": rf"(?m)^ *backstage\.io/adr-location:{_PATH}",
    "catalog-info.yml": rf"(?m)^ *backstage\.io/adr-location:{_PATH}",
    "workspace.dsl": rf"(?m)^\s*!(?:adrs|decisions) {_PATH}",
}
# These names settle what a folder holds. They are matched against its folded name.
_CLEAR_NAMES = {
    DECISIONS: r"(?:\w+ )?m?adrs?(?: (?:log|records|docs))?|.*\bdecisions? (?:records?|log)"
    r"|.*\b(?:architect\w+|design|technical) decisions?|architekturentscheidungen",
    PROPOSALS: r"(?:enhancement|improvement|design) proposals|keps|rfds",
    LESSONS: r"lessons learn(?:ed|t)",
    POSTMORTEMS: r"(?:incident )?post ?mortems?|incident (?:retros|retrospectives|reviews)",
}
# These also name product features, courses and puzzles, so the files must agree.
_LIKELY_NAMES = {
    DECISIONS: r".*\bdecisions?|architecture|arch|records",
    PROPOSALS: r"rfcs?|rfd|(?:\w+ )?proposals?|enhancements|designs?(?: docs| documents)?",
    LESSONS: r"lessons|learnings|solutions",
    POSTMORTEMS: r"incidents?|(?:incident )?reports|retros|retrospectives|rcas?|outages",
}
_BROAD_NAMES = DOC_FOLDERS | {"arch", "records", "reports"}
_FOREIGN_FOLDER = re.compile(
    r"(?i)(?:^|/)(?:(?:[^/]*[-_.])?(?:tests?|fixtures?|testdata|examples?|samples?|templates?)_*"
    r"|(?:tests?|fixtures?|examples?|samples?)[-_][^/]*|e2e|evals?|__\w+__|demos?|skeletons?"
    r"|boilerplates?|scaffolds?|skills|[^/]*\{\{[^/]*|_?vendor(?:s|ed)?|third[-_]?party|3rdparty"
    r"|node_modules|bower_components|site-packages|\.?venv|dist|_build|_site|\.kmgen|\.kmgraph"
    r"|versioned_docs|i18n|locales?|translations|\.changeset"
    r"|\.[^/]+/(?:commands|agents|prompts|workflows))(?=/|$)"
)
_CODED = re.compile(r"(?i)(?:[a-z]{1,8}[-_ ]?)?\d{3}|(?:adr|rfc|[a-z]{1,3}p)[-_ ]?\d")
_SAMPLES = 7
_MAX_UNNAMED_FOLDERS = 200


class Found(NamedTuple):
    dir: str
    holds: str
    reason: str

    def __str__(self) -> str:
        return f"{self.dir or '.'} ({self.holds}; {self.reason})"


def discover(workspace: Workspace) -> list[Found]:
    """Return the folders of records. The first is the best home for new lessons."""
    if workspace.repo is None or places.is_home_or_root(workspace.root):
        return []
    return discover_among(workspace, all_files(workspace.repo))


def discover_among(workspace: Workspace, files: list[str]) -> list[Found]:
    """Like `discover`, in a list of files. Those that it reads are at `workspace.absolute`."""
    documents, configs = _relevant_files(workspace, files)
    trees = _documents_below(documents)
    found: dict[str, Found] = {}
    for each in [*_from_configs(workspace, configs), *_from_names(workspace, trees)]:
        if each.dir in trees:
            found.setdefault(each.dir, each)
    for each in _from_contents(workspace, documents, found):
        found.setdefault(each.dir, each)
    samples = (trees[folder][0] for folder in found)
    marked = vendored_or_generated(workspace.repo, samples) if workspace.repo else set()
    kept = [each for each in _without_overlaps(found) if trees[each.dir][0] not in marked]
    order = (LESSONS, DECISIONS, PROPOSALS, POSTMORTEMS)
    return sorted(kept, key=lambda f: (bool(package_of(f.dir)), order.index(f.holds), f.dir))


def _relevant_files(workspace: Workspace, files: list[str]) -> tuple[list[str], list[str]]:
    """Return the team's own documents, and the config files of other tools."""
    endings = (*paths.DOCUMENT_SUFFIXES, *_TOOL_CONFIGS)
    excluded = Exclusions(workspace.config.exclude)
    candidates = sorted({path for path in files if path.lower().endswith(endings)})
    own = {f for f in set(map(paths.folder_of, candidates)) if not _is_foreign(f)}
    kept = [p for p in candidates if paths.folder_of(p) in own and not excluded.matches(p)]
    configs = [path for path in kept if paths.name_of(path) in _TOOL_CONFIGS]
    return [path for path in kept if paths.is_document(path)], configs


def _is_foreign(folder: str) -> bool:
    # A record's own folder, such as `0007-load-tests`, may have any words in its name.
    return any(not each[0].lstrip("/")[0].isdigit() for each in _FOREIGN_FOLDER.finditer(folder))


def _documents_below(documents: list[str]) -> dict[str, list[str]]:
    trees: dict[str, list[str]] = {"": documents} if documents else {}
    for path in documents:
        for folder in paths.folders_above(path):
            trees.setdefault(folder, []).append(path)
    return trees


def _from_configs(workspace: Workspace, configs: list[str]) -> Iterator[Found]:
    for path in configs:
        text = evidence.start_of(workspace.absolute(path))
        for named in re.findall(_TOOL_CONFIGS[paths.name_of(path)], text):
            folder = paths.join(paths.folder_of(path), named.replace("\\", "/").lstrip("/"))
            yield Found(folder, DECISIONS, f"named in {path}")


def _from_names(workspace: Workspace, trees: dict[str, list[str]]) -> Iterator[Found]:
    meanings = {name: _meaning(name) for name in set(map(paths.name_of, trees))}
    for folder, documents in trees.items():
        holds, is_clear = meanings[paths.name_of(folder)]
        if not holds:
            continue
        records = [path for path in documents if _may_be_record(path, folder)]
        in_docs = not DOC_FOLDERS.isdisjoint(folder.lower().split("/")) or "/" not in folder
        # An empty log in the docs is waiting for its first record. Elsewhere it may be code.
        if is_clear and (records or in_docs):
            yield Found(folder, holds, "by its name")
        elif not is_clear and records:
            own = [path for path in records if _listing_folder(path) == folder]
            is_broad = paths.name_of(folder).lower() in _BROAD_NAMES
            if _files_agree(workspace, own if is_broad else records, holds, is_broad=is_broad):
                yield Found(folder, holds, "by its name and its files")


def _meaning(name: str) -> tuple[str, bool]:
    """Return what a folder of this name holds, and whether the name leaves no doubt."""
    if name.isascii() and not evidence.NAME_HINT.search(name):
        return (DECISIONS if KIND_FOLDERS.get(name.lower()) == "adr" else ""), False
    for words in (fold(name), fold(uncamel(name))):
        words = re.sub(r"^\d{1,2} ", "", words)
        for table in (_CLEAR_NAMES, _LIKELY_NAMES):
            for holds, pattern in table.items():
                if re.fullmatch(pattern, words):
                    return holds, table is _CLEAR_NAMES
        if KIND_FOLDERS.get(words) == "adr":
            return DECISIONS, False
    return "", False


def _files_agree(workspace: Workspace, files: list[str], holds: str, *, is_broad: bool) -> bool:
    """Whether enough files read as records. A broad name such as `architecture` needs most."""
    if not is_broad and holds != LESSONS and 2 * sum(map(_is_coded, files)) > len(files):
        return True
    read = [
        evidence.reads_as(workspace.absolute(path), loosely=not is_broad) for path in _spread(files)
    ]
    alike = {DECISIONS, PROPOSALS} if holds in (DECISIONS, PROPOSALS) else {LESSONS, POSTMORTEMS}
    agreeing = sum(not alike.isdisjoint(each) for each in read)
    return agreeing > 0 and agreeing * (2 if is_broad else 3) >= len(read) + is_broad


def _from_contents(
    workspace: Workspace, documents: list[str], known: Iterable[str]
) -> Iterator[Found]:
    """Yield the folders of any name whose files are mostly numbered or dated records."""
    inside = tuple(f"{folder}/" for folder in known)
    listed: dict[str, list[str]] = {}
    for path in documents:
        if not path.startswith(inside):
            listed.setdefault(_listing_folder(path), []).append(path)
    budget = _MAX_UNNAMED_FOLDERS
    for folder in sorted(listed, key=lambda each: (each.count("/"), each)):
        if len(listed[folder]) < 2:
            continue
        files = [path for path in listed[folder] if _may_be_record(path, folder)]
        coded = list(filter(_is_coded, files))
        if len(coded) < 2 or 2 * len(coded) < len(files):
            continue
        if holds := _what_most_hold(workspace, coded):
            yield Found(_above_groups(folder), holds, "by its files")
        if not (budget := budget - 1):
            return


def _what_most_hold(workspace: Workspace, files: list[str]) -> str:
    if all(names.read_name(names.naming_stem(path)).says_adr for path in _spread(files)):
        return DECISIONS
    read = [evidence.reads_as(workspace.absolute(path)) for path in _spread(files)]
    counts = {holds: sum(holds in each for each in read) for holds in evidence.KINDS}
    holds = max(counts, key=counts.__getitem__)
    return holds if 2 * counts[holds] > len(read) else ""


def _above_groups(folder: str) -> str:
    """Go up from a folder that only groups records by year or status, such as `accepted/2024`."""
    name = fold(paths.name_of(folder))
    is_group = name in STATUS_WORDS or re.fullmatch(r"20\d\d(?: \d\d)?|\d\d", name)
    parent = paths.folder_of(folder)
    is_broad = not parent or paths.name_of(parent).lower() in DOC_FOLDERS
    return _above_groups(parent) if is_group and not is_broad else folder


def _without_overlaps(found: dict[str, Found]) -> Iterator[Found]:
    """Drop each folder that lies in another, since its files are read with the outer one's."""
    for folder, each in found.items():
        if not folder or found.keys().isdisjoint(["", *paths.folders_above(folder)]):
            yield each


def _listing_folder(path: str) -> str:
    """Return the folder that lists a file: one level up for `0007-x/README.md`."""
    folder, _, name = path.rpartition("/")
    if name.lower().startswith(("readme.", "index.")) and folder and _is_coded(path):
        return paths.folder_of(folder)
    return folder


def _may_be_record(path: str, folder: str) -> bool:
    stem = paths.name_of(path).rpartition(".")[0]
    is_own_readme = stem.lower() in ("readme", "index") and paths.folder_of(path) != folder
    return is_own_readme or not (
        stem.lower().lstrip("_") in NOT_NOTES or "template" in stem.lower()
    )


def _is_coded(path: str) -> bool:
    """Whether a file is named like a record: with a date, or a number that is no chapter's."""
    return bool(_CODED.match(names.naming_stem(path)))


def _spread(files: list[str]) -> list[str]:
    """Return a few files, evenly spaced."""
    return files[:: len(files) // _SAMPLES + 1] if len(files) > _SAMPLES else files
