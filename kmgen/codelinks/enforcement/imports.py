"""Find what a file imports, however it is spelled, and match that against a module's name.

Names are compared as paths, so `shop.infra` and `shop::infra` are both `shop/infra`.
"""

import functools
import posixpath
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_SCRIPTS = ("javascript", "typescript", "tsx")
_SCRIPT_ENDING = r"(?:\.d)?\.[cm]?[jt]sx?$"
_ALIASES = ("@/", "~/")
_DOTTED_NAME = r"^(?:global::)?\w+(?:\s*\.\s*\w+){2,}$"


class Import(NamedTuple):
    node: "SgNode"
    name: str
    is_path: bool = False
    """Whether the name is a path in the repository, worked out from a relative import."""
    scopes: tuple[str, ...] = ()
    """The enclosing modules, in which the language also looks the name up."""


def find_imports(root: "SgNode", language: str, path: str) -> list[Import]:
    return list(_FINDERS[language](root, path))


def is_within(found: Import, module: str, language: str, path: str) -> bool:
    """Return whether an import in the file at `path` is of this module, or of one below it."""
    # In these languages a dot is part of a name: `lodash.merge` is not below `lodash`.
    keeps_dots = language in (*_SCRIPTS, "go")
    name = module.removeprefix("node:").strip("/") if keeps_dots else _slashed(module)
    if not found.is_path:
        deeper = (scope for scope in found.scopes if not _starts(scope, name))
        names = (found.name, *(f"{scope}/{found.name}" for scope in deeper))
        return any(_starts(each, name) for each in names)
    if name.startswith(_ALIASES):
        return _starts(found.name, posixpath.join(_source_root(path), name[2:]))
    if "/" not in name:
        name = _slashed(name)
    # A name may start at any folder above the file. A bare one may be a package's, as `redis` is
    # in `./redis`, so it must start at the root.
    folders = path.split("/")[:-1]
    roots = ["/".join(folders[:n]) for n in range(len(folders) + 1)] if "/" in name else [""]
    if language == "python":
        roots.append(_source_root(path))
    below = (found.name.removeprefix(f"{r}/") for r in roots if not r or _is_in(found.name, r))
    return any(_starts(each, name) for each in below)


def _is_in(name: str, folder: str) -> bool:
    return name.startswith(f"{folder}/")


def _starts(name: str, module: str) -> bool:
    return bool(_module_pattern(module).match(f"{name}/"))


@functools.cache
def _module_pattern(module: str) -> re.Pattern[str]:
    parts = (
        "(?:[^/]*/)*" if part == "**" else re.escape(part).replace(r"\*", "[^/]*") + "/"
        for part in module.split("/")
    )
    return re.compile("".join(parts))


def _slashed(name: str) -> str:
    bare = re.sub(r"(?s)/\*.*?\*/|[\s`\\]|\br#|^global::|<.*", "", name)
    return re.sub(r"::|\.", "/", bare).strip("/")


def _source_root(path: str) -> str:
    before, found, _ = f"/{path}".rpartition("/src/")
    return f"{before}/src".lstrip("/") if found else ""


def _beside(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))


def _all(root: "SgNode", *kinds: str, regex: str = "") -> "list[SgNode]":
    alternatives = [{"kind": kind} for kind in kinds]
    if regex:
        return root.find_all(any=alternatives, regex=regex)  # type: ignore[arg-type]
    return root.find_all(any=alternatives)  # type: ignore[arg-type]


def _parts(node: "SgNode | None") -> "list[SgNode]":
    children = node.children() if node else []
    return [each for each in children if each.is_named() and "comment" not in each.kind()]


def _text(node: "SgNode | None") -> str:
    return node.text() if node else ""


def _string(node: "SgNode | None") -> str:
    """Return the value of a string literal, with `?` in place of all that is computed."""
    found = re.match(r"(?s)[a-zA-Z]?(['\"`])(.*)\1\Z", _text(node))
    return re.sub(r"(?s)\$?\{.*", "?", found[2]) if found else ""


def _python(root: "SgNode", path: str) -> Iterator[Import]:
    def resolved(node: "SgNode", name: str) -> Import:
        dots = len(name) - len(name.lstrip("."))
        if not dots:
            return Import(node, _slashed(name))
        return Import(node, _beside(path, "../" * (dots - 1) + _slashed(name)), is_path=True)

    for node in _all(root, "import_statement", "import_from_statement", "future_import_statement"):
        base = "__future__" if "future" in node.kind() else _text(node.field("module_name"))
        prefix = "".join(base.split()) + ("." if base.strip(". ") else "")
        for name in [_text(each.field("name") or each) for each in node.field_children("name")]:
            yield resolved(node, prefix + name)
        if not node.field("name"):
            yield resolved(node, base)
    for node in _all(root, "call", regex=r"^(?:importlib\.)?(?:import_module|__import__)\s*\("):
        arguments = _parts(node.field("arguments"))
        name, package, *_ = [*(_string(each.field("value") or each) for each in arguments), "", ""]
        if not name or "(" in _text(node.field("function")):
            continue
        if name.startswith(".") and package:
            dots = len(name) - len(name.lstrip("."))
            inside = _beside(f"{_slashed(package)}/", "../" * (dots - 1) + _slashed(name))
            yield Import(node, inside)
        else:
            yield resolved(node, name)


def _script(root: "SgNode", path: str) -> Iterator[Import]:
    sources = []
    for node in _all(root, "import_statement", "export_statement"):
        clauses = [each for each in _parts(node) if each.kind() == "import_require_clause"]
        sources.append((node, (clauses[0] if clauses else node).field("source")))
    for node in _all(root, "call_expression", regex=r"^(?:import|(?:module\.)?require)\b"):
        if _text(node.field("function")) in ("import", "require", "module.require"):
            sources += [(node, each) for each in _parts(node.field("arguments"))[:1]]
    for node, source in sources:
        name = _string(source)
        bare = re.sub(_SCRIPT_ENDING, "", name)
        if re.match(r"\.\.?(?:/|$)", name):
            for each in dict.fromkeys((bare, name)):
                yield Import(node, _beside(path, each), is_path=True)
        elif name.startswith(_ALIASES):
            yield Import(node, bare)
            yield Import(node, posixpath.join(_source_root(path), bare[2:]), is_path=True)
        elif name:
            for each in dict.fromkeys((name, bare)):
                yield Import(node, each.removeprefix("node:"))


def _go(root: "SgNode", path: str) -> Iterator[Import]:
    for node in _all(root, "import_spec"):
        name = _string(node.field("path"))
        yield Import(node, _beside(path, name), True) if name[:1] == "." else Import(node, name)


def _java(root: "SgNode", _: str) -> Iterator[Import]:
    for node in _all(root, "import_declaration"):
        yield from (Import(node, _slashed(each.text())) for each in _parts(node)[:1])
    names = _all(
        root, "scoped_identifier", "scoped_type_identifier", "field_access", regex=_DOTTED_NAME
    )
    yield from _class_names(names, "import_declaration", "package_declaration")


def _kotlin(root: "SgNode", _: str) -> Iterator[Import]:
    for node in _all(root, "import_header"):
        # The statement's own span takes in the comments after it.
        yield from (Import(each, _slashed(each.text())) for each in _parts(node)[:1])
    yield from _class_names(_all(root, "user_type", "navigation_expression", regex=_DOTTED_NAME))


def _csharp(root: "SgNode", _: str) -> Iterator[Import]:
    whole_file = _all(root, "file_scoped_namespace_declaration")
    for node in _all(root, "using_directive"):
        around = [each for each in node.ancestors() if each.kind() == "namespace_declaration"]
        around += [each for each in whole_file if _start(each) < _start(node)]
        parts = _slashed(".".join(_text(each.field("name")) for each in around[::-1])).split("/")
        scopes = tuple("/".join(parts[: n + 1]) for n in range(len(parts)) if around)
        for each in _parts(node)[-1:]:
            is_global = each.text().startswith("global::")
            yield Import(node, _slashed(each.text()), scopes=() if is_global else scopes)
    names = _all(root, "qualified_name", "member_access_expression", regex=_DOTTED_NAME)
    declarations = ("using_directive", "namespace_declaration", "file_scoped_namespace_declaration")
    yield from _class_names(names, *declarations)


def _class_names(nodes: "list[SgNode]", *declarations: str) -> Iterator[Import]:
    """Yield the fully qualified names, with which code can use a class and not import it."""
    for node in _outermost(nodes):
        parent, name = node.parent(), _slashed(node.text())
        if re.search("/[A-Z]", name) and not (parent and parent.kind() in declarations):
            yield Import(node, name)


def _outermost(nodes: "list[SgNode]") -> "Iterator[SgNode]":
    end = -1
    for node in nodes:
        if _start(node) >= end:
            end = node.range().end.index
            yield node


def _start(node: "SgNode") -> int:
    return node.range().start.index


def _rust(root: "SgNode", path: str) -> Iterator[Import]:
    source = _source_root(path)
    file = path.removeprefix(f"{source}/").removesuffix(".rs").split("/")
    file = file[:-1] if file[-1] in ("mod", "lib", "main") else file
    crate = posixpath.basename(posixpath.dirname(source)).replace("-", "_")
    kinds = ("use_declaration", "extern_crate_declaration", "scoped_identifier")
    for node in _outermost(_all(root, *kinds, "scoped_type_identifier")):
        names = list(_use_tree(node.field("argument")))
        if node.kind() != "use_declaration":
            names = [_slashed(_text(node.field("name") if "extern" in node.kind() else node))]
        for name in names:
            if name.startswith(("self/", "super/")) or name in ("self", "super"):
                inline = [a.field("name") for a in node.ancestors() if a.kind() == "mod_item"]
                here = "/".join(["crate", *file, *map(_text, inline[::-1])])
                steps = [{"self": ".", "super": ".."}.get(part, part) for part in name.split("/")]
                name = posixpath.normpath("/".join([here, *steps]))
            is_use = node.kind() == "use_declaration"
            yield Import(node, name, scopes=("/".join(["crate", *file]),) if is_use else ())
            if crate and _is_in(name, "crate"):
                yield Import(node, crate + name.removeprefix("crate"))


def _use_tree(node: "SgNode | None") -> Iterator[str]:
    """Yield each path in a `use`, such as `a` and `a/b` for `a::{self, b as c}`."""
    if node is None:
        return
    if node.kind() == "use_list":
        yield from (name for each in _parts(node) for name in _use_tree(each))
    elif node.kind() == "scoped_use_list":
        prefix = _slashed(_text(node.field("path")))
        for name in _use_tree(node.field("list")):
            yield prefix if name in ("self", "") else f"{prefix}/{name}".lstrip("/")
    else:
        named = node.field("path") if node.kind() == "use_as_clause" else node
        yield _slashed(_text(named).removesuffix("*"))


_FINDERS: "dict[str, Callable[[SgNode, str], Iterator[Import]]]" = {
    **dict.fromkeys(_SCRIPTS, _script),
    "python": _python,
    "go": _go,
    "java": _java,
    "kotlin": _kotlin,
    "csharp": _csharp,
    "rust": _rust,
}
