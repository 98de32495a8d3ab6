"""The language of a file, by its extension, and which syntax rules can read it."""

from kmgen.codelinks.enforcement.rules import NoteRule
from kmgen.core.paths import extension
from kmgen.notes.code_rule import NO_IMPORT


def _by_extension(**languages: str) -> dict[str, str]:
    return {each: name for name, extensions in languages.items() for each in extensions.split()}


WITH_IMPORTS = _by_extension(
    python="py pyi",
    javascript="js jsx mjs cjs",
    typescript="ts mts cts",
    tsx="tsx",
    java="java",
    kotlin="kt kts",
    go="go",
    rust="rs",
    csharp="cs",
)
PROGRAMS = WITH_IMPORTS | _by_extension(
    c="c h",
    cpp="cc cpp cxx hh hpp hxx",
    dart="dart",
    elixir="ex exs",
    haskell="hs",
    lua="lua",
    php="php",
    ruby="rb",
    scala="scala",
    solidity="sol",
    swift="swift",
    zig="zig",
)
# These lie among the code, and almost any pattern parses in them, so a glob must ask for them.
_ON_REQUEST = _by_extension(
    bash="sh bash",
    css="css",
    hcl="tf hcl",
    html="html",
    json="json",
    markdown="md",
    nix="nix",
    yaml="yml yaml",
)
_WITHOUT_PARSER = "astro clj erl fs groovy jl m ml mm pl r svelte vb vue"


def language_of(rule: NoteRule, path: str) -> str | None:
    """Return the language in which a rule reads a file, '' if it can't, or None if it need not."""
    ending = extension(path)
    if not (ending in PROGRAMS or ending in _WITHOUT_PARSER.split() or rule.names_type_of(path)):
        return None
    if rule.entry.kind == NO_IMPORT:
        return WITH_IMPORTS.get(ending, "")
    return PROGRAMS.get(ending) or _ON_REQUEST.get(ending, "")
