"""The Action's install step for a pull-request check, against the first release's."""

import os
import sys
from functools import partial
from pathlib import Path

import yaml

from benchmarks.harness import (
    RELEASE,
    Cost,
    commit_all,
    export,
    print_table,
    run,
    scratch,
    side_by_side,
)

ROUNDS = 2


def install(source: Path, project: Path) -> Cost:
    steps = yaml.safe_load((source / "action.yml").read_text("utf-8"))["runs"]["steps"]
    [script] = [step["run"] for step in steps if step.get("id") == "install"]
    temporary = source.with_suffix(".temp")
    temporary.mkdir(exist_ok=True)
    os.environ.update(
        PYTHON=os.path.realpath(sys.executable),
        SOURCE=str(source),
        KMGEN_TASK="check",
        RUNNER_OS="Linux" if sys.platform == "linux" else "macOS",
        RUNNER_TEMP=str(temporary),
        GITHUB_OUTPUT=str(temporary / "output"),
        PIP_NO_CACHE_DIR="1",  # A hosted runner starts with none.
    )
    return run(project, "bash", "-eo", "pipefail", "-c", script)


def main() -> None:
    with scratch() as folder:
        project = folder / "project"
        (project / "knowledge").mkdir(parents=True)
        (project / "knowledge/note.md").write_text("# A note\n")
        commit_all(project)
        sources = {
            "The release": export(RELEASE, folder / "release"),
            "Now": export("HEAD", folder / "now"),
        }
        cases = {name: partial(install, source, project) for name, source in sources.items()}
        costs = side_by_side(cases, ROUNDS)
        rows = [
            (
                name,
                len(list(sources[name].with_suffix(".temp").rglob("site-packages/*.dist-info"))),
                f"{cost.seconds:.1f}",
                f"{cost.seconds / costs['The release'].seconds:.2f}",
            )
            for name, cost in costs.items()
        ]
        print_table(("Install", "Packages", "Seconds", "Ratio"), rows)


if __name__ == "__main__":
    main()
