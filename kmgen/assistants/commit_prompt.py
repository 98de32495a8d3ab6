"""A prompt that asks a model for the lesson of some commits."""

import re

from kmgen.assistants.prompt import lesson_request
from kmgen.codelinks.file_kinds import is_own_code
from kmgen.core.errors import KmgenError, Warn
from kmgen.core.text import count_tokens, truncate_to_tokens
from kmgen.git import commits
from kmgen.graph.graph import Graph
from kmgen.importers.commits.message import masked
from kmgen.importers.commits.selection import Selection, own_changes
from kmgen.sensitive.scanner import Patterns

_REQUEST = (
    "Write the lesson of this change. Use only what the commit and the diff show. "
    'Where they do not say, write "Not known".'
)
_MAX_FILES = 30
_MIN_TOKENS = 60
_MAX_MASKED_CHARACTERS = 200_000
# Files that are kept for their secrets, in formats that a scan may not know.
_PRIVATE = r"(?:^|/)(?:\.env(?:\.[^/]*)?|\.netrc|\.npmrc|\.pypirc)$|\.(?:pem|key|tfvars|tfstate)$"


def build_commit_prompt(
    graph: Graph, selection: Selection, question: str, budget: int, warn: Warn
) -> str:
    """Build a masked prompt within `budget` tokens. The diff gets what the message leaves."""
    patterns = graph.config.patterns
    opening, outline = lesson_request(graph)
    ending = f"{outline}\n\n# Request\n\n{_REQUEST} {masked(question, patterns)}".rstrip()

    def prompt(message: str, diff: str) -> str:
        shown = f"<diff>\n{diff}\n</diff>\n\n" if diff else ""
        return f"{opening}\n\n<commit>\n{message}\n</commit>\n\n{shown}{ending}"

    available = budget - count_tokens(prompt("", " ") + "\n")
    if available < _MIN_TOKENS:
        raise KmgenError(f"This prompt needs --budget {budget - available + _MIN_TOKENS} or more.")
    files = _file_diffs(selection, patterns)
    if selection.is_partial or (selection.repo.fetched_packs and not files):
        warn("This clone lacks some of the history, so the diff is left out or incomplete.")
    for_diff = min(available // 3, sum(map(count_tokens, files)))
    message = truncate_to_tokens(_quoted(_message(selection)), available - for_diff)
    return prompt(message, _fitted(files, available - count_tokens(message)))


def _message(selection: Selection) -> str:
    messages = [selection.main, *(message for _, message in selection.commits)]
    titles = dict.fromkeys(each.title for each in messages)
    references = dict.fromkeys(each for message in messages for each in message.references)
    parts = [
        "\n".join(filter(None, titles)),
        selection.explanation,
        f"References: {', '.join(references)}" if references else "",
    ]
    return "\n\n".join(filter(None, parts))


def _file_diffs(selection: Selection, patterns: Patterns) -> list[str]:
    """Return a masked diff for each file, most informative first."""
    shown = [path for path in selection.files if not re.search(_PRIVATE, path)]
    files = ([path for path in shown if is_own_code(path)] or shown)[:_MAX_FILES]
    ids = own_changes([commit for commit, _ in selection.commits])
    diffs = []
    for path in files:
        patch = commits.patch(selection.repo, ids, path)
        lines = re.findall(r"(?m)^(?:@@ |[-+ ](?!(?:\+\+|--) (?:\"?[ab]/|/dev/null))).*", patch)
        # Cut at a line, and masked before any further cut: half a secret is not recognised.
        text = "\n".join([*lines, ""])[:_MAX_MASKED_CHARACTERS].rpartition("\n")[0]
        if text:
            diffs.append(_quoted(f"--- {masked(path, patterns)}\n{_masked_diff(text, patterns)}"))
    return diffs


def _masked_diff(diff: str, patterns: Patterns) -> str:
    """Mask the lines without their `+` and `-`, which would hide a secret that spans lines."""
    shown = []
    for hunk in re.split(r"(?m)^(?=@@ )", diff):
        lines = hunk.rstrip("\n").replace("\r", "").split("\n")
        bare = masked("\n".join(line[1:] for line in lines), patterns).split("\n")
        if len(bare) == len(lines):
            shown += [line[:1] + text for line, text in zip(lines, bare, strict=True)]
        else:
            shown.append("@@ (left out: it holds a secret)")
    return "\n".join(shown).strip("\n")


def _fitted(files: list[str], available: int) -> str:
    kept = []
    for index, text in enumerate(files):
        share = available if index == len(files) - 1 else max(available * 2 // 3, _MIN_TOKENS)
        if available >= min(_MIN_TOKENS, count_tokens(text) + 1):
            kept.append(truncate_to_tokens(text, min(share, available) - 1))
            available -= count_tokens(kept[-1]) + 1
    return "\n".join(kept)


def _quoted(text: str) -> str:
    return re.sub(r"</(commit|diff)>", r"<\\/\1>", text)
