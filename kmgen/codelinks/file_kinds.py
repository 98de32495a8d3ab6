"""Classify files by path, to tell the team's own code from everything else."""

import re

from kmgen.core import paths
from kmgen.workspace.workspace import Workspace


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PROSE = _words("md markdown mdx mdc rst txt adoc asciidoc org")
_DATA = _words(
    """png jpg jpeg gif webp avif ico svg pdf zip gz tgz jar mp3 mp4 woff woff2 ttf otf drawio
    excalidraw lock lockb sum map snap log patch diff csv tsv jsonl"""
)
_GENERATED_SUFFIXES = (".min.js", ".min.css", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl")
_EXCLUDED_FOLDERS = _words(
    """vendor vendors _vendor vendored third_party third-party thirdparty 3rdparty node_modules
    bower_components pods site-packages .venv .yarn dist .kmgen .changeset changelog.d changelogs
    releasenotes release-notes .understand-anything .understand-anything-ssot .entire"""
)
_CHANGELOGS = _words("changelog changes history news releases release-notes release_notes")
_CHANGELOG_EXTENSIONS = ("", "yml", "yaml", "json", "html")
_LISTS_OF_NOTES = _words(
    """mkdocs.yml mkdocs.yaml zensical.toml kmgen.toml sidebars.js sidebars.ts .secrets.baseline
    .cursorrules .windsurfrules agents.md claude.md gemini.md conventions.md
    copilot-instructions.md"""
)
_ASSISTANT_FOLDERS = _words(".claude .cursor .windsurf .continue .aiassistant .junie .codex")
_MANIFESTS = _words(
    """package.json composer.json deno.json npm-shrinkwrap.json pyproject.toml setup.py setup.cfg
    pipfile cargo.toml go.mod go.work gemfile podfile pom.xml build.sbt mix.exs pubspec.yaml
    package.swift package.resolved packages.config libs.versions.toml pnpm-workspace.yaml
    gradle.properties gradle-wrapper.properties chart.yaml .gitignore .gitattributes
    .pre-commit-config.yaml .tool-versions .nvmrc license version"""
)
_MANIFEST_EXTENSIONS = _words("csproj fsproj vbproj sln props gradle gemspec cabal pbxproj podspec")
_TEST_FOLDERS = _words(
    "test tests __tests__ spec e2e testdata fixtures __fixtures__ __mocks__ __snapshots__"
)
_TEST_NAME = r"^test_|^conftest\.|[._-](?:tests?|spec)\.|[a-z0-9](?:Tests?|IT)\."


def _split(path: str) -> tuple[list[str], str, str]:
    *folders, name = path.lower().split("/")
    return folders, name, paths.extension(name)


def in_notes_folder(workspace: Workspace, path: str) -> bool:
    """Return whether a path is in a collection's folder. The root is shared with code."""
    return paths.is_within_any(path, filter(None, workspace.dirs))


def quotes_notes(path: str) -> bool:
    """Return whether a file only repeats notes, as site configs and assistant rules do."""
    folders, name, extension = _split(path)
    for_assistants = not _ASSISTANT_FOLDERS.isdisjoint(folders) and extension in _PROSE
    return name in _LISTS_OF_NOTES or name.endswith(".instructions.md") or for_assistants


def is_own_code(path: str) -> bool:
    """Return False for prose, data, changelogs, and generated or vendored files."""
    folders, name, extension = _split(path)
    is_changelog = name.partition(".")[0] in _CHANGELOGS and extension in _CHANGELOG_EXTENSIONS
    return not (
        (extension in _PROSE and name != "cmakelists.txt")
        or extension in _DATA
        or is_changelog
        or name.endswith(_GENERATED_SUFFIXES)
        or name in _LISTS_OF_NOTES
        or not _EXCLUDED_FOLDERS.isdisjoint(folders)
    )


def is_source_file(path: str) -> bool:
    """Like `is_own_code`, but also exclude manifests, which change with everything."""
    _, name, extension = _split(path)
    is_manifest = (
        name in _MANIFESTS or extension in _MANIFEST_EXTENSIONS or name.endswith(".gradle.kts")
    )
    is_kmgen_workflow = name.startswith(("kmgen.", "kmgen-")) and paths.is_within(path, ".github")
    return is_own_code(path) and not is_manifest and not is_kmgen_workflow


def is_test_file(path: str) -> bool:
    """Return whether a file is a test or a test's data, by the conventions of common languages."""
    folders, _, _ = _split(path)
    return not _TEST_FOLDERS.isdisjoint(folders) or bool(re.search(_TEST_NAME, paths.name_of(path)))
