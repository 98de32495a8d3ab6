"""The `kmgen` command."""

import gc
import io
import sys


def main() -> None:
    # Notes hold no reference cycles, and with many notes collection takes a fifth of a short run.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    code = _run(sys.argv[1:])
    gc.freeze()  # Skip the final collection at exit.
    sys.exit(code)


def _run(arguments: list[str]) -> int:
    """Dispatch to a command. Hooks run often, so they skip the imports of the full CLI."""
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
