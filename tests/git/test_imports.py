import sys

SCRIPT = """
import importlib, pkgutil, sys
for package in ("kmgen.core", "kmgen.git", "kmgen.workspace"):
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__, package + "."):
        if module.name != "kmgen.workspace.compare":  # Only `graphs compare` imports it.
            importlib.import_module(module.name)
print(*sys.modules)
"""


def test_the_base_packages_import_no_parser_scanner_or_gitpython(folder):
    loaded = set(folder.run(sys.executable, "-c", SCRIPT).out.split())
    assert "kmgen.git.history" in loaded
    assert not loaded & {"git", "yaml", "pyromark", "regex", "detect_secrets", "kmgen.sensitive"}
