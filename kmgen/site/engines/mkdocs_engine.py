"""Material for MkDocs, run in this process."""

import contextlib
import logging
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import jinja2
from mkdocs.commands.build import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException

from kmgen.core.errors import KmgenError
from kmgen.core.progress import Progress
from kmgen.site import theme_settings
from kmgen.site.compose import Site
from kmgen.site.pages.page import Page
from kmgen.site.plugin import KmgenPlugin


def write_pages(
    site: Site, settings: Mapping[str, Any], root: Path, build_dir: Path, progress: Progress
) -> Callable[[Page], bytes]:
    """Write the pages into `build_dir/site`. Return a function that renders one page again."""
    with _as_kmgen_errors():
        config = _config(settings, root, build_dir / "site")
        plugin = config.plugins["kmgen"]
        assert isinstance(plugin, KmgenPlugin)
        plugin.use_site(site, progress)
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
    return lambda page: plugin.render_page(page, config)


def _config(settings: Mapping[str, Any], root: Path, site_dir: Path) -> MkDocsConfig:
    config = MkDocsConfig(config_file_path=str(root / "mkdocs.yml"))
    own = {"docs_dir": str(theme_settings.TEMPLATES), "site_dir": str(site_dir), "strict": False}
    config.load_dict({**settings, "theme": dict(settings["theme"]), **own})
    errors, _ = config.validate()
    if errors:
        problems = "\n".join(f"mkdocs.yml: `{key}`: {error}" for key, error in errors)
        raise KmgenError(f"{problems}\nFix the file and try again.")
    return config


@contextlib.contextmanager
def _as_kmgen_errors() -> Iterator[None]:
    """Raise MkDocs failures as KmgenError, with the cause that MkDocs only logs."""
    reported: list[str] = []
    handler, logger = logging.Handler(logging.ERROR), logging.getLogger("mkdocs")
    handler.emit = lambda record: reported.append(record.getMessage())  # type: ignore[method-assign]
    logger.addHandler(handler)
    try:
        yield
    except (MkDocsException, jinja2.TemplateError) as error:
        cause = "\n".join(reported) or error
        raise KmgenError(f"MkDocs failed: {cause}\nCheck mkdocs.yml and its theme.") from None
    finally:
        logger.removeHandler(handler)
