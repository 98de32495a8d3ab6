"""The syntax of MkDocs, Docusaurus, MyST, Obsidian and Foam."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmgen.notes.document import Document
from kmgen.notes.links.finder import body_links
from kmgen.notes.markdown import plain_text
from kmgen.notes.reader import read_note
from kmgen.site.rendering.html import to_html

LINK = "[it](a.md)"


def targets(text):
    links = [link for _, link in body_links(Document(text), "n.md")]
    assert [text[link.start : link.end] for link in links] == [link.target for link in links]
    return [link.target for link in links]


def render(text):
    return to_html(Document(text), {}, "./")[0].replace("\n", "")


def note(text):
    return read_note("decisions/0001-x.md", text.encode())


@pytest.mark.parametrize(
    "text",
    [
        f"!!! warning\n\n    Read {LINK}.\n",
        f"!!! warning\n\n\tGröße {LINK}",
        f'??? tip inline end "See {LINK}"\n    Text.\n',
        f'=== "A"\n    !!! note\n        {LINK}\n\n=== "B"\n\n    ```\n    [x](b.md)\n    ```\n',
        f"1. Step\n\n    !!! note\n\n        {LINK}\n",
        "!!! note\n\n    Read [it].\n\n    [it]: a.md\n",
        f"!!! note\n\n    {LINK}\n\n        [code](b.md)\n",
        f":::note[See {LINK}]\nText.\n:::\n",
        f"```{{note}}\n{LINK}\n```\n\n```{{code-cell}}\n[x](b.md)\n```\n",
        f'<Tabs>\n  <TabItem value="a">\n    {LINK}\n  </TabItem>\n</Tabs>\n',
        f'<Tabs\n  v={{[\n    {{a: 1}},\n  ]}}>\n<TabItem value="a">{LINK}</TabItem>\n</Tabs>',
        f"`term`\n\n:   First.\n\n    !!! note\n        {LINK}\n",
        f"`term`\n\n:   !!! note\n\n        {LINK}\n",
        f'=== "A"\n    ```\n    left open\n=== "B"\n    {LINK}',
        f"```\n!!! note\n    ```\n!!! note\n    [x](b.md)\n```\n{LINK}",
        f"{{ /* [x](b.md) */ }}{LINK}",
        f"> [!faq]- Why?\n> {LINK}\n",
        f"$E[W](t)$ {LINK}\n\n$$\nf[x](y)\n=\n- g[x](z)\n$$\n",
        f"From $5 for {LINK} up to $10, or $HOME/{LINK[:0]}$USER.",
        f"%%[x](b.md)%%{LINK}%%\n\n[[c]]\n%%\n",
        f"{{/* [x](b.md) */}} =={LINK}== ^block-1\n",
        f"`%%` {LINK} `%%`\n\n    %% code\n",
        f"```\n!!! note\n```\n\n    [code](b.md)\n\n{LINK}",
    ],
)
def test_links_are_found_where_they_are(text):
    assert targets(text) == ["a.md"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "!!! danger\n\n    A\nB",
            '--caution"><p class="kg-alert__title">Danger</p><p>A</p></div><p>B',
        ),
        (
            '???+ note "A *b*"\n    C',
            'open=""><summary class="kg-alert__title">A <em>b</em></summary>',
        ),
        ("::::tip T\n:::note\nA\n:::\nB\n::::\nC", "<p>A</p></div><p>B</p></div><p>C</p>"),
        ("/// tip | T\nA\n///", '<p class="kg-alert__title">T</p><p>A</p></div>'),
        ("> [!faq]- Why?\n> So.", "Why?</summary><p>So.</p></details>"),
        ("> [!info]\n>\n> So.", "Info</p><p>So.</p></div>"),
        ('=== "C#"\n    A', '<div class="kg-tab"><p class="kg-tab__title">C#</p><p>A</p></div>'),
        (
            "<Tabs values={[{label: 'Go', value: 'g'}]}>\n<Tab value='g'>\nA\n</Tab>\n</Tabs>",
            '<p class="kg-tab__title">Go</p><p>A</p></div></div>',
        ),
        ("A <Badge size={{a: 1}}>new</Badge>.", "<p>A new.</p>"),
        ("::: mermaid\nA --> B\n%% c\n:::", '<pre class="kg-diagram">A --&gt; B%% c</pre>'),
        ("$a_1 * b_1 * c$", "<math><msub><mi>a</mi><mn>1</mn></msub>"),
        ("$`x`$", "<p><math><mi>x</mi></math></p>"),
        ("> $$\n> x\n> $$", '<math display="block"><mi>x</mi></math>'),
        ("```math\n\\text{a_b}\n```", "<mtext>a_b</mtext>"),
        ("$\\nonesuch{<b>}$", "<code>\\nonesuch{&lt;b&gt;}</code>"),
        ("$\\text{<script>}$", "&lt;script&gt;"),
        ("$" + "{" * 30_000 + "a" + "}" * 30_000 + "$", "<code>{{{"),
        ("A ==b *c*==.", "A <mark>b <em>c</em></mark>."),
        ("A. ^key-1", '<p>A. <span id="key-1"></span></p>'),
        ("## A {: #b .c }", '<span id="b"></span>'),
        ("| a |\n|-|\n%% x %%\n| b |", "<td>b</td>"),
    ],
    ids=lambda value: value[:30],
)
def test_rendering(text, expected):
    assert expected in render(text)


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5-$10, or $5 and $10.",
        "Use $HOME/$USER, ${A}-${B} or $(a)/$(b).",
        "It is $5/month or 4$ a week.",
        "Cost: $$ for one, $$ for two, $$$ for all.",
        "Up 50%% here and 20%% there.",
        "%%time measures a cell.",
        "If a == b or c == d, or a==b and c==d.",
        "It needs Node ^18",
        "Write {#if} first.",
        "Never commit {.env}",
        "export default is banned",
        "::: shop.orders",
        "!!!",
        "import the data first",
    ],
)
def test_text_that_only_looks_like_syntax_stays(text):
    assert render(text) == f"<p>{text}</p>"
    assert plain_text(text) == text


def test_indented_code_stays_as_written():
    code = "!!! note\n<Item>\n  $a$ %%b%%\n</Item>\n"
    indented = "".join(f"    {line}\n" for line in code.splitlines())
    assert render(f"Code:\n\n{indented}") == render(f"Code:\n\n```\n{code}```")


def test_titles_and_summaries_leave_out_syntax():
    read = note(
        "import Tabs from '@theme/Tabs';\n\n# Use $O(n)$ %%maybe%% {#use}\n\n## Decision\n\n"
        "%%\nWe will hide this aside.\n%%\n\nWe will ==bound== $E[W](t)$ by a queue. ^ab12cd\n"
    )
    assert read.title == "Use $O(n)$"
    assert read.summary == read.format_1_summary == "We will bound $E[W](t)$ by a queue."


@pytest.mark.parametrize(
    ("body", "summary"),
    [
        ("!!! note\n\n    An indented remark.", "The plain paragraph."),
        (":::note\nA remark that is joined.\n:::", "The plain paragraph."),
        (":::note\n\nA remark that stands apart.\n\n:::", "A remark that stands apart."),
    ],
)
def test_format_1_summaries_are_the_releases(body, summary):
    assert note(f"# T\n\n{body}\n\nThe plain paragraph.\n").format_1_summary == summary


def test_explicit_anchors_count():
    read = note("(top-1)=\n# T\n\n## A { #b }\n\nText.\n{: #c}\n\n## D {/* #e */}\n\n## F ^g-1\n")
    assert set(read.anchors.split()) >= {"top-1", "b", "c", "d", "e", "f", "g-1"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    text = f"# T\n\n%%\n[x](b.md)\n%%\n\n:::tip\n!!! note\n    {LINK} ^abc\n:::\n"
    saved = read_note("decisions/0001-x.md", text.replace("\n", "\r\n").encode(encoding))
    assert saved == note(text)
    assert [link.target for link in saved.links] == ["a.md"]


def test_a_status_in_a_call_out_counts_and_one_in_a_comment_does_not():
    assert note("# T\n\n!!! info\n\n    **Status:** Accepted\n").status == "accepted"
    assert note("# T\n\n%%\nStatus: rejected\n%%\n\nText.\n").status is None


PIECES = """!!! note\n|=== "A"\n|:::tip\n|:::\n|    |\n|\n\n|%%|$|$$|`|```\n|<Tabs>|</Tabs>|- |> |==
|é|<TabItem value="a">|</TabItem>|{/*|*/}|[it](a.md)|## H\n|<!--|-->| ^abc\n|{#a}|\ufdd00\ufdd1"""


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=14).map("".join))
def test_any_mixture_keeps_its_offsets(text):
    assert set(targets(text)) <= {"a.md"}
    assert "######" not in render(text)
