"""The `kmgen` command."""

import gc
import io
import sys


def main() -> None:
    # Notes hold no cycles, and looking for some is a fifth of a short run on a large graph.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    code = _run(sys.argv[1:])
    gc.freeze()  # Python would otherwise search all that was loaded once more as it exits.
    sys.exit(code)


def _run(arguments: list[str]) -> int:
    """What runs at each commit, prompt or save skips the imports of the full CLI."""
    match arguments:
        case ["hook", *rest]:
            from kmgen.hooks import main

            return main.main(rest)
        case ["assistant-hook", *rest]:
            from kmgen.assistants import hook as assistant_hook

            return assistant_hook.main(rest)
    from kmgen.cli import app

    return app.main(arguments)


if __name__ == "__main__":
    main()
