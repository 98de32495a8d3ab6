"""Which files are the team's own code, as far as their names tell."""

from kmgen.core import paths


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PROSE = _words("md markdown mdx mdc rst txt adoc asciidoc org")
_DATA = _words(
    """png jpg jpeg gif webp avif ico svg pdf zip gz tgz jar mp3 mp4 woff woff2 ttf otf drawio
    excalidraw lock lockb sum map snap log patch diff csv tsv jsonl"""
)
_MADE_BY_TOOLS = (".min.js", ".min.css", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl")
_FOREIGN_FOLDERS = _words(
    """vendor vendors _vendor vendored third_party third-party thirdparty 3rdparty node_modules
    bower_components pods site-packages .venv .yarn dist .kmgen .changeset changelog.d changelogs
    releasenotes release-notes .understand-anything .understand-anything-ssot .entire"""
)
_HISTORIES = _words("changelog changes history news releases release-notes release_notes")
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
_MANIFEST_ENDINGS = _words("csproj fsproj vbproj sln props gradle gemspec cabal pbxproj podspec")


def _split(path: str) -> tuple[list[str], str, str]:
    *folders, name = path.lower().split("/")
    return folders, name, name.rpartition(".")[2] if "." in name else ""


def quotes_notes(path: str) -> bool:
    """A site's config or an assistant's rules repeat what notes say, and are about none."""
    folders, name, ending = _split(path)
    for_assistants = not _ASSISTANT_FOLDERS.isdisjoint(folders) and ending in _PROSE
    return name in _LISTS_OF_NOTES or name.endswith(".instructions.md") or for_assistants


def is_own_code(path: str) -> bool:
    """Not prose, data, a changelog, or what came from elsewhere."""
    folders, name, ending = _split(path)
    is_history = name.partition(".")[0] in _HISTORIES and ending in (
        "",
        "yml",
        "yaml",
        "json",
        "html",
    )
    return not (
        (ending in _PROSE and name != "cmakelists.txt")
        or ending in _DATA
        or is_history
        or name.endswith(_MADE_BY_TOOLS)
        or name in _LISTS_OF_NOTES
        or not _FOREIGN_FOLDERS.isdisjoint(folders)
    )


def is_source_file(path: str) -> bool:
    """Own code, less the manifests that change with everything and so suggest nothing."""
    _, name, ending = _split(path)
    is_manifest = name in _MANIFESTS or ending in _MANIFEST_ENDINGS or name.endswith(".gradle.kts")
    is_wiring = name.startswith(("kmgen.", "kmgen-")) and paths.is_within(path, ".github")
    return is_own_code(path) and not is_manifest and not is_wiring
