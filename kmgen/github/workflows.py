"""The workflows that `init` writes."""

import os
import re
from importlib import resources

from kmgen.core import yaml_writer
from kmgen.core.edit import Edit, create_if_missing
from kmgen.core.files import read_if_present
from kmgen.core.text import text_or_empty
from kmgen.git import refs
from kmgen.github.source import EXAMPLE, Source, UnreachableError, find_source, parse_remote
from kmgen.workspace.workspace import Workspace

CHECK = ".github/workflows/kmgen.yml"
SYNC = ".github/workflows/kmgen-sync.yml"
PAGES = ".github/workflows/kmgen-pages.yml"
_ACTION_STEP = "      - uses: KMGEN\n"
_PAGES_WARNING = (
    "Before you push: the Pages site of a private repository is public, and a deploy replaces "
    "the repository's current Pages site."
)


def workflow_edits(
    workspace: Workspace, source: str | None, *, publish: bool
) -> tuple[list[Edit], list[str]]:
    """Return the edits for `init`, and the messages to print."""
    wanted = [CHECK, PAGES] if publish else [CHECK]
    # The Pages workflow has a job for this.
    has_pages = publish or os.path.lexists(workspace.absolute(PAGES))
    if workspace.config.rebuild == "default-branch" and workspace.repo and not has_pages:
        wanted.append(SYNC)
    present = [path for path in wanted if os.path.lexists(workspace.absolute(path))]
    missing = [path for path in wanted if path not in present]
    messages = [f"{path} was kept. To change its source, edit it." for path in present if source]
    try:
        found = find_source(workspace, source) if missing or source is not None else None
    except UnreachableError as error:
        command = f"kmgen init{' --publish' if publish else ''} --source {EXAMPLE}"
        unwritten = f"No workflow was written, because CI could not get kmgen: {error}."
        return [], [unwritten, "Push kmgen to a host that CI can reach, then run:", f"  {command}"]
    if not (found and missing):
        return [], messages
    messages += _source_messages(found)
    texts = {CHECK: read_template("check")}
    if PAGES in missing:
        branch = refs.default_branch(workspace.require_repo("--publish"))
        has_sync = os.path.lexists(workspace.absolute(SYNC))
        needs_sync = workspace.config.rebuild == "default-branch" and not has_sync
        texts[PAGES] = _on_push("pages", branch) + (read_template("sync-job") if needs_sync else "")
        setting = "In Settings > Pages, set the source to GitHub Actions."
        messages += [f"Each push to {branch} will publish the notes. {setting}", _PAGES_WARNING]
    if SYNC in missing:
        branch = refs.default_branch(workspace.require_repo("`rebuild`"))
        texts[SYNC] = _on_push("sync", branch) + read_template("sync-job").removeprefix("\n")
    step = _action_step(found)
    edits = [create_if_missing(p, texts[p].replace(_ACTION_STEP, step).encode()) for p in missing]
    return edits, messages


def pinned_source(workspace: Workspace) -> Source | None:
    """Return the source in the workflow that `init` wrote, unless its step was rewritten."""
    text = text_or_empty(read_if_present(workspace.absolute(CHECK)))
    uses = re.findall(r"(?m)^ *- uses: ([\w./@+-]+)", text)
    if cloned := re.search(r'SOURCE: "(.+)"\n *COMMIT: "(.+)"', text):
        return parse_remote(f"{cloned[1]}@{cloned[2]}")
    ours = [each for each in uses if not each.startswith("actions/")]
    if len(ours) != 1:
        return None
    is_local = ours[0].startswith("./")
    return Source(ours[0]) if is_local else parse_remote(f"https://github.com/{ours[0]}")


def _source_messages(source: Source) -> list[str]:
    if source.url.startswith("./"):
        return []
    pin = f"at {source.ref}" if source.ref else "at its newest commit; add @COMMIT to pin it"
    return [f"CI will get kmgen from {source.url}, {pin}. It must be able to read that."]


def _on_push(name: str, branch: str) -> str:
    # A branch filter is a pattern, so escape the special characters that git allows in a name.
    pattern = re.sub(r"[+!\]]", r"\\\g<0>", branch)
    return read_template(name).replace("BRANCH", _quote(pattern))


def _action_step(source: Source) -> str:
    if source.uses:  # Validated in `source`, and conventionally unquoted.
        return _ACTION_STEP.replace("KMGEN", source.uses)
    values = {"URL": source.url, "REF": source.ref or "HEAD"}
    return re.sub("URL|REF", lambda name: _quote(values[name[0]]), read_template("clone-step"))


def _quote(text: str) -> str:
    return yaml_writer.scalar(yaml_writer.Quoted(text))


def read_template(name: str) -> str:
    return (resources.files(__package__) / "templates" / f"{name}.yml").read_text("utf-8")
