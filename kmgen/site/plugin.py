"""The MkDocs plugin. It hands MkDocs finished pages in place of the files of `docs_dir`."""

import logging
import os
from pathlib import Path
from typing import Any, Literal

import jinja2
from mkdocs.commands.build import get_context
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure import pages
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.theme import Theme

from kmgen.core.errors import KmgenError
from kmgen.core.finding import ERROR, Finding
from kmgen.site import output, search, theme_settings
from kmgen.site.compose import SHALLOW, Composer, Site
from kmgen.site.pages.page import Page
from kmgen.site.progress import Progress, silent
from kmgen.site.stencil import Stencils
from kmgen.workspace.project import project_workspace

log = get_plugin_logger("kmgen")
_UNUSED_IN_THEME = (".map", "assets/javascripts/lunr/", "assets/javascripts/workers/")


class _NoOptions(Config):  # type: ignore[no-untyped-call]
    """The plugin has none: settings of the graph live in kmgen.toml."""


class _FinishedPage(pages.Page):
    def __init__(self, page: Page, config: MkDocsConfig) -> None:
        route, urls = page.route, config.use_directory_urls
        file = File(route.source, None, config.site_dir, urls, dest_uri=route.output)
        file.inclusion, file.generated_by = InclusionLevel.NOT_IN_NAV, "kmgen"
        super().__init__(None, file, config)
        self.meta, self.markdown, self.content = (
            theme_settings.page_meta(page),
            page.markdown,
            page.content,
        )
        self.composed = page

    def read_source(self, config: MkDocsConfig) -> None:
        """There is no file to read."""

    def render(self, config: MkDocsConfig, files: Files) -> None:
        """The page came as HTML."""


class KmgenPlugin(BasePlugin[_NoOptions]):  # type: ignore[no-untyped-call]
    site: Site
    given = False
    """Whether `kmgen build` brought the site, and will finish it."""
    progress: Progress
    _composer: Composer | None = None

    def frame(self, site: Site, progress: Progress) -> None:
        self.site, self.progress, self.given = site, progress, True

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        """Defined, so that `mkdocs serve` keeps this instance from one build to the next."""

    @event_priority(50)
    def on_config(self, config: MkDocsConfig) -> MkDocsConfig:
        if config.theme.name != "material":
            config.theme = Theme("material", custom_dir=config.theme.custom_dir)
        config.theme.update(theme_settings.theme_settings(config.theme))
        config.theme.dirs.insert(bool(config.theme.custom_dir), str(theme_settings.TEMPLATES))
        config.site_url = theme_settings.site_url(config) or None
        if not self.given:
            self._compose(config)
        # Whatever lies in the real one must neither be published nor be warned of.
        config.docs_dir = str(theme_settings.TEMPLATES / "partials")
        config.nav, self._framed = ["index.md"], 0
        return config

    @event_priority(50)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        themes = [
            file
            for file in files
            if file.src_dir != config.docs_dir
            and not any(part in file.src_uri for part in _UNUSED_IN_THEME)
        ]
        return Files([*themes, *(_FinishedPage(page, config).file for page in self.site.pages)])

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self._nav = nav

    def on_env(self, env: jinja2.Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        self._env = env
        # Drawing the theme for each page takes a third of a build. Others' code may need that.
        is_plain = not config.theme.custom_dir and len(config.plugins) == 1
        self._stencils = Stencils(lambda page: self._draw(page, config)) if is_plain else None
        if self._stencils:
            env.globals["stencilled"] = self._stencils.fill
            for file in files.documentation_pages():
                assert file.page
                file.page.meta["template"] = "stencilled.html"

    def on_post_page(self, output: str, /, *, page: pages.Page, config: MkDocsConfig) -> None:
        self._framed += 1
        self.progress("Writing pages", self._framed, len(self.site.pages))

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if not self.given:
            folder = Path(config.site_dir)
            try:
                with search.indexing(self.site.searchable, self.site.language, folder):
                    output.write_files(folder, self.site.files)
            except KmgenError as error:
                raise PluginError(str(error)) from None
            output.claim(folder)

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        server.watch(self._docs_dir)

    def reframe(self, page: Page, config: MkDocsConfig) -> bytes:
        """One page, in the frame of the last build."""
        html = self._stencils.fill(page) if self._stencils else self._draw(page, config)
        return html.encode("utf-8", "xmlcharrefreplace")

    def _draw(self, page: Page, config: MkDocsConfig) -> str:
        framed = _FinishedPage(page, config)
        context = get_context(self._nav, [], config, framed)
        return self._env.get_template(framed.meta["template"]).render(context)

    def _compose(self, config: MkDocsConfig) -> None:
        self._docs_dir, self.progress = config.docs_dir, silent
        try:
            workspace = project_workspace(
                config.docs_dir, start=os.path.dirname(config.config_file_path)
            )
            if self._composer is None or not self._composer.suits(workspace):
                self._composer = Composer(workspace)
            self.site = self._composer.compose(config, Path(config.docs_dir))
        except KmgenError as error:
            raise PluginError(str(error)) from None
        for each in self.site.problems:
            log.log(
                _level(each, config),
                "%s:%s: [%s] %s",
                each.path,
                each.line,
                each.rule,
                each.message,
            )
        if self.site.shallow:
            log.info(SHALLOW)


def _level(problem: Finding, config: MkDocsConfig) -> int:
    """`--strict` fails on warnings, so only what `kmgen check` calls an error is one."""
    if problem.severity != ERROR:
        return logging.INFO
    return (
        int(config.validation.links.not_found) if problem.rule == "broken-link" else logging.WARNING
    )
