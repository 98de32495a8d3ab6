"""What a release stored for a team, kept as one text file for each release.

Each file of the project stands under a line `==> PATH`. `~/` is the user's home. The folders of
the machine that wrote it are `@HOME@`, `@PROJECT@` and `@PYTHON@`.
"""

import sys
from pathlib import Path

from tests.promises.recording import split

RELEASES = sorted((Path(__file__).parent / "releases").iterdir())


def unpack(release, repo, home):
    places = {"@HOME@": home, "@PROJECT@": repo.root, "@PYTHON@": Path(sys.executable)}
    text = (release / "stored.txt").read_text("utf-8")
    for name, place in places.items():
        text = text.replace(name, place.as_posix())
    for path, content in split(text).items():
        file = home / path[2:] if path.startswith("~/") else repo.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("ab") as stream:  # The clone's own settings stay in .git/config.
            stream.write(content.encode())
        if content.startswith("#!"):
            file.chmod(0o755)
