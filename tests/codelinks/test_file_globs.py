"""From a set of files to globs."""

import random

import pytest

from kmgen.codelinks.file_globs import narrowest_globs
from kmgen.core.globs import Globs

QUEUE = ["src/queue/worker.py", "src/queue/store.py", "src/queue/retry.py"]
CONTROLLERS = [f"app/{name}/{name.title()}Controller.java" for name in ("cart", "order", "user")]
BIG = [f"src/big/m{number}.py" for number in range(20)]
PRESENT = [
    *QUEUE,
    *CONTROLLERS,
    *BIG,
    *(path.replace("Controller", role) for path in CONTROLLERS for role in ("", "Dao", "Form")),
    *(f"src/queue/test_{number}.py" for number in range(5)),
    *("src/queue/README.md", "src/web/[id].py", "main.py", "lib/a/b/one.py", "lib/a/b/two.py"),
]


@pytest.mark.parametrize(
    ("files", "globs"),
    [
        ([], []),
        (QUEUE[:1], QUEUE[:1]),
        (QUEUE[:2], ["src/queue/**"]),
        (["main.py", "src/web/[id].py"], ["/main.py", "src/web/\\[id].py"]),
        (["lib/a/b/one.py", "lib/a/b/two.py"], ["lib/a/b/**"]),
        (CONTROLLERS, ["app/**/*Controller.java"]),
        (CONTROLLERS[:2], CONTROLLERS[:2]),
        (BIG[:12], BIG[:12]),
        (BIG[:16], ["src/big/**"]),
        (["src/queue/test_1.py", "src/queue/test_2.py"], None),
    ],
)
def test_the_narrowest_globs(files, globs):
    assert list(narrowest_globs(files, PRESENT)) == (files if globs is None else globs)


def test_every_file_is_matched_by_its_own_glob():
    chance = random.Random(1)
    for _ in range(50):
        files = chance.sample(PRESENT, chance.randrange(len(PRESENT)))
        found = narrowest_globs(files, PRESENT)
        assert sorted(file for own in found.values() for file in own) == sorted(files)
        assert all(Globs([glob]).matches(file) for glob, own in found.items() for file in own)
