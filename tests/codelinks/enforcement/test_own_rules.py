"""kmgen's own decision records state its layers, and its code keeps their rules."""

import tomllib

from docs.generate import ROOT
from kmgen.codelinks.enforcement import syntax
from kmgen.codelinks.enforcement.audit import audit
from kmgen.codelinks.enforcement.rules import rules_in_force
from kmgen.codelinks.enforcement.worker import ParsedFile
from tests.project import Project


def test_the_code_breaks_no_rule():
    audits = audit(Project(ROOT).graph())
    assert audits and all(each.files and not each.unchecked for each in audits)
    assert [(v.path, v.hit.line) for each in audits for v in each.violations] == []


def test_the_records_and_import_linter_state_the_same_layers():
    config = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    layers = config["tool"]["importlinter"]["contracts"][0]["layers"]
    heights = {name: -n for n, layer in enumerate(layers) for name in layer.split(" | ")}
    rules = [r for r in rules_in_force(Project(ROOT).graph()) if r.entry.kind == "no_import"]
    text = "".join(f"import kmgen.{name}\n" for name in heights)
    for package in heights.keys() - {"__main__"}:
        path = f"kmgen/{package}/a.py"
        file = ParsedFile(path, "python", text)
        queries = [each for r in rules if r.covers(path) for each in syntax.queries(r.entry)]
        refused = {hit[-1] for query in queries for hit in file.search(*query)}
        assert refused == {n for n in heights if heights[n] >= heights[package]} - {package}, path
