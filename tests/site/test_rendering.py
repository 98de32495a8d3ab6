"""Markdown as GitHub shows it."""

import pytest

from kmgen.notes.document import Document
from kmgen.site.rendering.html import to_html
from kmgen.site.rendering.svg import safe_svg
from kmgen.site.routes import Routes


def render(markdown):
    return to_html(Document(markdown), {}, "./")[0].replace("\n", "")


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("Steps:\n- one\n  - two", "<p>Steps:</p><ul><li>one<ul><li>two</li></ul></li></ul>"),
        ("3) three", '<ol start="3"><li>three</li></ol>'),
        ("Text\n| a |\n|:-:|\n| `x\\|y` |", '<td align="center"><code>x|y</code></td>'),
        ("> [!TIP]\n> Ask.", '<p class="kg-alert__title">Tip</p><p>Ask.</p>'),
        ("- [x] done", 'checked=""'),
        ("a[^n]\n\n[^n]: Why.", '<li id="fn-n"><p>Why.'),
        (
            "<details><summary>S</summary>\n\n**b**\n\n</details>",
            "<strong>b</strong></p></details>",
        ),
        ("## Cost & risk\n## Cost & risk", 'id="cost--risk-1"'),
        ("## Größe", 'id="größe"'),
        ("~~old~~ :tada:", "<del>old</del> 🎉"),
        (
            "See https://example.com/a.",
            '<a href="https://example.com/a">https://example.com/a</a>.',
        ),
        ("Edit setup.py", "<p>Edit setup.py</p>"),
        ("#123 is fixed", "<p>#123 is fixed</p>"),
        ("An unclosed <script> tag.\n\nMore.", "&lt;script&gt; tag.</p><p>More.</p>"),
        ("```python\nif a < b: 1\n```", '<span class="k">if</span> a <span class="o">&lt;</span>'),
        ("```nonesuch\n<b>\n```", "<code>&lt;b&gt;</code>"),
        ("```mermaid\nA --> B\n```", '<pre class="kg-diagram">A --&gt; B</pre>'),
        ("[gone](gone.md) [[Gone]]", "<p>gone Gone</p>"),
    ],
)
def test_markdown(markdown, expected):
    assert expected in render(markdown)


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>run()</script>",
        '<img src="https://example.com/a.png" onerror="run()">',
        "[a](javascript:run())",
        '<a href=" JaVaScript:run()">a</a>',
        '<iframe src="https://example.com"></iframe>',
        '<p style="position:fixed" data-md-component="source" id="__config">a</p>',
    ],
)
def test_nothing_in_a_body_can_run(markdown):
    page = render(markdown).lower()
    for harm in ("<script", "onerror", "javascript:", "<iframe", "style=", "data-md", "__config"):
        assert harm not in page


def test_an_svg_keeps_nothing_that_runs_or_fetches():
    drawing = safe_svg(b"""<svg xmlns="http://www.w3.org/2000/svg">
        <a href="javascript:run()"><set attributeName="href" to="javascript:run()"/></a>
        <image href="https://example.com/a.png"/><use href="#kept"/></svg>""")
    assert b"#kept" in drawing and b"run()" not in drawing and b"example.com" not in drawing
    assert safe_svg(b"<svg") is None


def test_paths_never_clash_on_a_case_insensitive_disk():
    routes = Routes(directory_urls=True)
    urls = [routes.page(name).url for name in ("Plan", "plan", "a#b?", "404", "pagefind/x", ".x")]
    assert urls == ["Plan/", "plan-2/", "a-b-/", "404-2/", "pagefind-/x/", "-x/"]


def test_quotes_nested_beyond_reading_are_flattened():
    html, _ = to_html(Document(">" * 500 + " Deep"), {}, "./")
    assert html.count("<blockquote>") == 100
    assert "Deep" in html
