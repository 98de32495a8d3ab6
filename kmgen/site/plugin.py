"""The MkDocs plugin. It makes the whole site, or with `mode: add` adds to a team's own."""

import contextlib
import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import jinja2
from mkdocs.commands.build import get_context
from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure import pages
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.theme import Theme

from kmgen.core.errors import KmgenError
from kmgen.core.finding import ERROR, Finding
from kmgen.core.progress import Progress, silent
from kmgen.site import output, search, theme_settings
from kmgen.site.additions import Additions
from kmgen.site.compose import SHALLOW, Composer, Site
from kmgen.site.pages.page import Page
from kmgen.site.theme_cache import ThemeCache
from kmgen.workspace.project import workspace_for_folder

log = get_plugin_logger("kmgen")
_UNUSED_IN_THEME = (".map", "assets/javascripts/lunr/", "assets/javascripts/workers/")


class _Options(Config):
    """The other settings are in kmgen.toml."""

    mode = config_options.Optional(config_options.Choice(("add",)))
    log = config_options.Optional(config_options.Type(str))


class _FinishedPage(pages.Page):
    def __init__(self, page: Page, config: MkDocsConfig) -> None:
        route, urls = page.route, config.use_directory_urls
        file = File(route.source, None, config.site_dir, urls, dest_uri=route.output)
        file.inclusion, file.generated_by = InclusionLevel.NOT_IN_NAV, "kmgen"
        file.content_string = ""  # Otherwise `--dirty` asks for the time of a file on disk.
        super().__init__(None, file, config)
        self.meta = theme_settings.page_meta(page)
        self.markdown, self.content = page.markdown, page.content
        self.composed = page

    def read_source(self, config: MkDocsConfig) -> None:
        """There is no file to read."""

    def render(self, config: MkDocsConfig, files: Files) -> None:
        """The content is already HTML."""


class KmgenPlugin(BasePlugin[_Options]):
    site: Site
    is_prebuilt = False
    """Whether `kmgen build` supplied the site, and will write its index and other files."""
    progress: Progress
    _composer: Composer | None = None
    _additions: Additions | None = None

    def use_site(self, site: Site, progress: Progress) -> None:
        self.site, self.progress, self.is_prebuilt = site, progress, True

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        """Do nothing. Defining this makes `mkdocs serve` keep the instance between builds."""

    @event_priority(100)
    def _read_team_config(self, config: MkDocsConfig) -> None:
        with _as_plugin_error():
            is_adding = self.config.mode == "add"
            self._additions = Additions(config, self.config.log, log.info) if is_adding else None

    @event_priority(50)
    def _take_over_config(self, config: MkDocsConfig) -> MkDocsConfig:
        if self._additions:
            return config
        if config.theme.name != "material":
            config.theme = Theme("material", custom_dir=config.theme.custom_dir)
        config.theme.update(theme_settings.theme_settings(config.theme))
        config.theme.dirs.insert(bool(config.theme.custom_dir), str(theme_settings.TEMPLATES))
        config.site_url = theme_settings.site_url(config) or None
        if not self.is_prebuilt:
            self._compose(config)
        # MkDocs must neither publish nor warn about the files in the real `docs_dir`.
        config.docs_dir = str(theme_settings.TEMPLATES / "partials")
        config.nav, self._pages_written = ["index.md"], 0
        return config

    on_config = CombinedEvent(_read_team_config, _take_over_config)

    @event_priority(50)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        if self._additions:
            with _as_plugin_error():
                self._additions.select(files, config)
            return files
        themes = [
            file
            for file in files
            if file.src_dir != config.docs_dir
            and not any(part in file.src_uri for part in _UNUSED_IN_THEME)
        ]
        return Files([*themes, *(_FinishedPage(page, config).file for page in self.site.pages)])

    def on_page_markdown(self, markdown: str, /, *, page: pages.Page, **_: Any) -> str:
        return self._additions.markdown(markdown, page) if self._additions else markdown

    # Before the search plugins, which read the page's content.
    @event_priority(50)
    def on_page_content(self, html: str, /, *, page: pages.Page, files: Files, **_: Any) -> str:
        return self._additions.content(html, page, files) if self._additions else html

    # Not `on_nav`, which makes awesome-pages warn of the plugins' order.
    def on_page_context(self, context: Any, /, *, nav: Navigation, **_: Any) -> None:
        self._nav = nav

    def on_env(self, env: jinja2.Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        if self._additions:
            return
        self._env = env
        # Rendering the theme per page takes a third of a build, but overrides may depend on it.
        is_plain = not config.theme.custom_dir and len(config.plugins) == 1
        self._theme_cache = (
            ThemeCache(lambda page: self._render_theme(page, config)) if is_plain else None
        )
        if self._theme_cache:
            env.globals["cached_theme"] = self._theme_cache.render
            for file in files.documentation_pages():
                assert file.page
                file.page.meta["template"] = "cached_theme.html"

    def on_post_page(self, output: str, /, *, page: pages.Page, config: MkDocsConfig) -> None:
        if self._additions:
            return
        self._pages_written += 1
        self.progress("Writing pages", self._pages_written, len(self.site.pages))

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if not self.is_prebuilt and not self._additions:
            folder = Path(config.site_dir)
            with _as_plugin_error():
                output.write_files(folder, self.site.files)
                search.write_index(self.site.searchable, folder)
            output.claim(folder)

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        builds = self._additions or self._composer
        assert builds
        workspace = builds.workspace
        for folder in filter(os.path.isdir, map(workspace.absolute, workspace.dirs)):
            server.watch(folder)

    def render_page(self, page: Page, config: MkDocsConfig) -> bytes:
        """Render one page with the theme of the last build."""
        html = (
            self._theme_cache.render(page)
            if self._theme_cache
            else self._render_theme(page, config)
        )
        return html.encode("utf-8", "xmlcharrefreplace")

    def _render_theme(self, page: Page, config: MkDocsConfig) -> str:
        finished = _FinishedPage(page, config)
        context = get_context(self._nav, [], config, finished)
        return self._env.get_template(finished.meta["template"]).render(context)

    def _compose(self, config: MkDocsConfig) -> None:
        self.progress = silent
        with _as_plugin_error():
            workspace = workspace_for_folder(
                config.docs_dir, start=os.path.dirname(config.config_file_path)
            )
            if self._composer is None or not self._composer.matches(workspace):
                self._composer = Composer(workspace)
            self.site = self._composer.compose(config, Path(config.docs_dir))
        for each in self.site.problems:
            message = f"{each.path}:{each.line}: [{each.rule}] {each.message}"
            log.log(_level(each, config), message)
        if self.site.shallow:
            log.info(SHALLOW)


@contextlib.contextmanager
def _as_plugin_error() -> Iterator[None]:
    try:
        yield
    except KmgenError as error:
        raise PluginError(str(error)) from None


def _level(problem: Finding, config: MkDocsConfig) -> int:
    """Return the log level. `--strict` fails on warnings, so only errors are logged as one."""
    if problem.severity != ERROR:
        return logging.INFO
    if problem.rule == "broken-link":
        return int(config.validation.links.not_found)
    return logging.WARNING
