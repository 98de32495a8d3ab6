"""kmgen's modules form no import cycle, and import each other at the top of the file."""

import ast
import graphlib
from pathlib import Path

import grimp
import pytest

import kmgen

MAX_IMPORTS_IN_FUNCTIONS = 50


def import_cycle(package):
    """Return one cycle of modules, or []. Imports in functions and for type checking count."""
    graph = grimp.build_graph(package, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        return error.args[1][::-1]
    return []


def imports_in_functions(folder):
    """Return `path:line` for each import of the package's own modules inside a function."""
    return sorted(
        {
            f"{file.relative_to(folder).as_posix()}:{node.lineno}"
            for file in folder.rglob("*.py")
            for function in ast.walk(ast.parse(file.read_bytes()))
            if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef)
            for node in ast.walk(function)
            if imports_from(folder.name, node)
        }
    )


def imports_from(package, node):
    if isinstance(node, ast.ImportFrom):
        return node.level > 0 or node.module.partition(".")[0] == package
    return isinstance(node, ast.Import) and any(
        alias.name.partition(".")[0] == package for alias in node.names
    )


def test_no_modules_import_each_other():
    cycle = import_cycle("kmgen")
    assert not cycle, " imports ".join(cycle)


def test_few_imports_are_inside_functions():
    found = imports_in_functions(Path(kmgen.__file__).parent)
    assert len(found) <= MAX_IMPORTS_IN_FUNCTIONS, "\n".join(found)


@pytest.fixture
def shop(folder, monkeypatch):
    """A package in which `a` imports `b`, and `b` imports `c`."""
    folder.write("shop/__init__.py", "")
    folder.write("shop/a.py", "from shop import b\n")
    folder.write("shop/b.py", "import shop.c\n")
    monkeypatch.syspath_prepend(folder.root)
    return folder


@pytest.mark.parametrize(
    ("source", "modules"),
    [
        ("import os\n", ""),
        ("from shop.b import name\n", "bc"),
        ("def f():\n    from . import b\n", "bc"),
        ("if TYPE_CHECKING:\n    import shop.a\n", "abc"),
    ],
)
def test_a_cycle_is_found(shop, source, modules):
    shop.write("shop/c.py", source)
    assert set(import_cycle("shop")) == {f"shop.{name}" for name in modules}


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("def f():\n    import os, shopping\n", []),
        ("def f():\n    import os, shop.a\n    from shop.b import name\n", [2, 3]),
        ("class C:\n    async def f():\n        def g():\n            from . import a\n", [4]),
    ],
)
def test_an_import_inside_a_function_is_counted_once(shop, source, lines):
    shop.write("shop/c.py", source)
    assert imports_in_functions(shop.root / "shop") == [f"c.py:{line}" for line in lines]
