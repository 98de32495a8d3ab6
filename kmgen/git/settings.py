"""Read and write a clone's git config."""

import os

from kmgen.git.repo import Repo


def value(repo: Repo, key: str) -> str | None:
    return repo.ask("config", "--get", key)


def matching(repo: Repo, pattern: str, *options: str) -> list[tuple[str, str]]:
    """Return the keys that match a regular expression, each with its value."""
    rows = (repo.ask("config", "-z", *options, "--get-regexp", pattern) or "").split("\0")[:-1]
    pairs = (row.partition("\n") for row in rows)
    # A key with no `=` is true, and one with an empty value is false.
    return [(key, text if has_value else "true") for key, has_value, text in pairs]


def set_value(repo: Repo, key: str, new: str) -> None:
    repo.run("config", "--local", "--replace-all", key, new)


def remove_section(repo: Repo, section: str) -> bool:
    """Remove a section from the local config, and return whether it existed."""
    return repo.ask("config", "--local", "--remove-section", section) is not None


def is_set_globally(repo: Repo, key: str) -> bool:
    """Return whether a key's value comes from the global or system config."""
    answer = repo.ask("config", "--show-scope", "--get", key) or ""
    return answer.startswith(("global", "system"))


def hooks_folder(repo: Repo) -> str:
    """Return the folder that git runs hooks from, honouring `core.hooksPath`."""
    folder = repo.ask("rev-parse", "--git-path", "hooks") or os.path.join(repo.common_dir, "hooks")
    return os.path.realpath(os.path.join(repo.root, folder))
