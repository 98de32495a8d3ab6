"""Every spelling of an import, and what only looks like one."""

import pytest

from kmgen.codelinks.enforcement import syntax
from kmgen.codelinks.enforcement.languages import WITH_IMPORTS, extension
from kmgen.codelinks.enforcement.worker import ParsedFile
from tests.codelinks.notes import adr

# For each file and module (then any allowed below it): texts that import it, and texts that don't.
CASES = {
    ("src/shop/domain/order.py", "shop.infra"): (
        [
            "import shop.infra",
            "import os, shop.infra.db as db",
            "from shop import infra",
            "from shop import (\n  util,  # why\n  infra as i,\n)",
            "from shop.infra.db import *",
            "from shop \\\n  .infra import db",
            "from .. import infra",
            "from ..infra.db import connect",
            "from ...shop import infra",
            "def f():\n  if x: import shop.infra",
            "importlib.import_module('shop.infra.db')",
            "import_module('..infra', package=__package__)",
            "import_module('.infra', 'shop')",
            "import_module(f'shop.infra.{name}')",
            "__import__(name='shop.infra')",
        ],
        [
            "# import shop.infra",
            "'''\nimport shop.infra\n'''",
            "import shop.infrastructure",
            "import shop",
            "import other.shop.infra",
            "from . import infra",
            "from shop import util as infra",
            "import_module(f'shop.infra{suffix}')",
            "print('shop.infra')",
        ],
    ),
    ("shop/order.py", "json"): (["from json import loads"], ["from . import json"]),
    ("src/domain/order.ts", "src/infra"): (
        [
            "import { db } from '../infra/db'",
            "import type {\n  Db,\n} from '../infra/db.js'",
            "import '../infra.js'",
            "import * as i from './../infra'",
            "import db = require('../infra')",
            "export { db } from '../infra'",
            "export * as i from '../../src/infra/index'",
            "const db = await import(/* lazy */ `../infra/${name}`)",
            "let db: import('../infra').Db",
            "import db from '@/infra/db'",
        ],
        [
            "// import '../infra'",
            "const s = \"import '../infra'\"",
            "import './infra'",
            "import '../infra.config'",
            "import '../infrastructure'",
            "export default '../infra'",
            "required('../infra')",
        ],
    ),
    ("web/src/shop/domain/A.tsx", "shop.infra"): (["import a from '../infra/a'; <a/>"], []),
    ("web/src/domain/a.ts", "@/infra"): (["import '../infra/a'", "import '@/infra'"], []),
    ("src/a.js", "fs"): (
        ["require('fs')", "import fs from 'node:fs/promises'", "const {a} = require(`fs`).b"],
        ["require('./fs')", "require('fs-extra')", "require('fs.realpath')", "a.require('fs')"],
    ),
    ("A.java", "com.*.infra"): (
        [
            "import com.shop.infra.Db;",
            "import com.shop.infra.*;",
            "import static com.shop\n  .infra.Db.open;",
            "class A { com.shop.infra.Db db; }",
            "class A { void f() { com.shop.infra.Db.open(); } }",
            "@com.shop.infra.Cached class A {}",
        ],
        [
            "package com.shop.infra.db;",
            "import com.shop.*; /** {@link com.shop.infra.Db} */",
            "import com.shop.order.infra.Db;",
            "class A { int a = com.shop.infra.size; }",
        ],
    ),
    ("A.java", "com.shop com.shop.common"): (
        ["import com.shop.order.A;"],
        ["import com.shop.common.A;"],
    ),
    ("A.kt", "shop.infra"): (
        ["import shop.infra.Db as D", "import shop.`infra`.*", "val a = shop.infra.Db.open()"],
        ["package shop.infra.db", "import shop.util // shop.infra", 'val a = "shop.infra.Db"'],
    ),
    ("shop/domain/a.go", "example.com/shop/infra"): (
        ['import "example.com/shop/infra"', 'import (\n"os"\n_ `example.com/shop/infra/db`\n)'],
        ['import "example.com/shop/infrared"', 'var a = "example.com/shop/infra"'],
    ),
    ("shop/domain/a.go", "shop/infra"): (['import db "../infra"'], ['import "./infra"']),
    ("shop/src/domain/order.rs", "crate::infra"): (
        [
            "use crate::infra;",
            "pub use crate::{util, infra::{self as i}};",
            "use crate::infra::*;",
            "use super::super::infra::Db;",
            "mod tests { use super::super::super::infra; }",
            "fn f() { crate::infra::open(); }",
            "fn f(db: crate::infra::Db) {}",
        ],
        ["use super::infra;", "use other::infra;", "// use crate::infra;", "use self::infra::A;"],
    ),
    ("shop/src/domain/mod.rs", "shop::infra"): (["use super::infra;"], []),
    ("src/lib.rs", "tokio"): (["extern crate tokio as t;", "use ::tokio::fs;"], ["mod tokio;"]),
    ("A.cs", "Shop.Infra"): (
        [
            "using Shop.Infra;",
            "global using static Shop.Infra.Db;",
            "using D = global::Shop.Infra.Db<int>;",
            "namespace Shop.Domain { using Infra; }",
            "namespace Shop.Domain;\nusing Infra.Sql;",
            "class A { object a = new Shop.Infra.Db(); }",
        ],
        [
            "namespace Shop.Infra.Sql { using System; }",
            "using Infra;\nnamespace Shop.Domain;",
            "// using Shop.Infra;",
        ],
    ),
}


@pytest.mark.parametrize(("path", "module"), CASES)
def test_imports_are_found_and_look_alikes_are_not(path, module):
    language, query = WITH_IMPORTS[extension(path)], ("module", module)

    def count(text):
        may_match = syntax.may_match(query, syntax.Source(path, language, text))
        return may_match and len(ParsedFile(path, language, f"{text}\n").search(*query))

    imports, others = CASES[path, module]
    assert [text for text in imports if count(text) != 1] == []
    assert [text for text in others if count(text)] == []


@pytest.mark.parametrize(
    ("language", "pattern", "text"),
    [
        ("go", "fmt.Println($A)", 'package a\nfunc f() { fmt.Println("a") }'),
        ("c", "gets($A)", "void f() { gets(a); }"),
    ],
)
def test_a_call_is_a_pattern_where_it_would_parse_as_something_else(language, pattern, text):
    assert len(ParsedFile("a", language, text).search("pattern", pattern)) == 1


def test_the_whole_cause_of_a_rejected_pattern_is_given():
    [failure] = syntax.search(
        {syntax.Source("a.py", "python", "a"): [("pattern", "a\nb")]}
    ).values()
    assert failure.reason.startswith("Multiple AST nodes") and failure.reason.endswith("`a b`")


def test_a_pasted_rule_may_not_choose_its_own_files(repo):
    rule = {"rule": {"pattern": "print($A)"}, "ignores": ["src/cli/**"]}
    adr(repo, 1, governs=["src/**"], enforce=[{"no_code": rule, "example": "print(1)"}])
    [found] = repo.findings(rule="invalid-field")
    assert "`ignores` is not read" in found["message"]
