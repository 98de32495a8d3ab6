// CodeMirror, set up for a note: highlighting, link completion, and two versions side by side.

import { element, matcher } from "../assets/kmgen/dom.js";
import * as cm from "./codemirror.min.js";

const { EditorView, tags } = cm;
const MOST_OFFERED = 50;

const highlighting = cm.HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: 700 },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
  { tag: [tags.link, tags.url], color: "var(--md-typeset-a-color)" },
  { tag: [tags.monospace, tags.string], color: "var(--kg-green)" },
  { tag: tags.propertyName, color: "var(--kg-blue)" },
  { tag: [tags.comment, tags.meta, tags.processingInstruction, tags.quote], color: "var(--kg-quiet)" },
]);

const basics = (label) => [
  cm.lineNumbers(),
  EditorView.lineWrapping,
  cm.yamlFrontmatter({ content: cm.markdownLanguage }),
  cm.syntaxHighlighting(highlighting),
  EditorView.contentAttributes.of({ "aria-label": label, spellcheck: "true", tabindex: "0" }),
  cm.history(),
  // Tab is not bound, so it always moves the focus on.
  cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap]),
];

/** Completes `[[` to a wikilink, `[` to a Markdown link, and `](` to an address. */
function linkSource(links) {
  return async (context) => {
    const typed = context.matchBefore(/\]\([^()\s]*|!?\[\[?[^[\]]*/);
    const [, opening, query] = typed?.text.match(/^(\]\(|\[\[?)(.*)/) ?? [];
    // `[ ]`, `[x]` and `[^1]` are not links.
    if (!opening || (opening !== "[[" && query.trim().length < 2 && !context.explicit) || query.startsWith("^")) return null;
    const matches = matcher(query);
    const closing = context.state.sliceDoc(context.pos, context.pos + 2).match(opening === "](" ? /^\)?/ : /^\]*/)[0];
    // The cursor is inside a link that is complete.
    if (opening === "[" && !context.explicit && context.state.sliceDoc(context.pos, context.state.doc.lineAt(context.pos).to).match(/^[^[]*\]/)) return null;
    const text = (link) => ({ "[[": link.wiki, "[": link.markdown, "](": `](${link.address})` })[opening];
    const options = (await links()).filter((link) => matches(`${link.label} ${link.address}`)).slice(0, MOST_OFFERED);
    return {
      from: typed.from,
      to: context.pos + closing.length,
      filter: false,
      options: options.map((link) => ({ label: link.label, detail: link.status, apply: text(link) })),
    };
  };
}

export function wrapSelection(view, mark) {
  const { from, to } = view.state.selection.main;
  const changes = [{ from, insert: mark }, { from: to, insert: mark }];
  view.dispatch({ changes, selection: { anchor: from + mark.length, head: to + mark.length } });
  view.focus();
  return true;
}

/** Offers the notes to link. Selected words become the link's text. */
export function startLink(view) {
  const { from, to } = view.state.selection.main;
  const changes = from === to ? { from, insert: "[" } : [{ from, insert: "[" }, { from: to, insert: "](" }];
  view.dispatch({ changes, selection: { anchor: to + (from === to ? 1 : 3) } });
  view.focus();
  cm.startCompletion(view);
}

export function createEditor(parent, doc, { links, onChange, onFiles }) {
  const takeFiles = (event, data, at) => {
    // A spreadsheet copies a picture of its cells along with their text.
    if (!data.files.length || (event.type === "paste" && data.types.includes("text/plain") && data.types.includes("text/html"))) return false;
    if (at != null) view.dispatch({ selection: { anchor: at } });
    onFiles([...data.files]);
    return true;
  };
  const view = new EditorView({
    parent,
    doc,
    extensions: [
      cm.keymap.of([
        { key: "Mod-b", run: () => wrapSelection(view, "**") },
        { key: "Mod-i", run: () => wrapSelection(view, "_") },
        { key: "Tab", run: cm.acceptCompletion },
        ...cm.searchKeymap,
      ]),
      basics("Markdown of the note"),
      cm.lintGutter(),
      EditorView.scrollMargins.of(() => ({ bottom: 40 })),
      cm.search({ top: true }),
      cm.autocompletion({ override: [linkSource(links)], icons: false }),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
      EditorView.domEventHandlers({
        paste: (event) => takeFiles(event, event.clipboardData),
        drop: (event) => takeFiles(event, event.dataTransfer, view.posAtCoords(event)),
      }),
    ],
  });
  return view;
}

/** Changes only what differs, so the cursor stays in place and Undo takes it back. */
export function setText(view, text) {
  const changes = cm.diff(view.state.doc.toString(), text, { timeout: 200 });
  // A named event is a step of its own in the history, even right after typing.
  view.dispatch({ changes: changes.map(({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, insert: text.slice(fromB, toB) })), userEvent: "replace" });
}

const lineOf = ({ state: { doc } }, number) => doc.line(Math.min(Math.max(number, 1), doc.lines));

export function markFindings(view, findings) {
  const marks = findings.map(({ line, severity, message, rule }) => {
    const { from, to } = lineOf(view, line);
    return { from, to, severity, message, source: rule };
  });
  view.dispatch(cm.setDiagnostics(view.state, marks));
}

/** Runs `resize`, and scrolls so that a cursor which was in view stays there. */
export function keepingCursor(view, resize) {
  const { head } = view.state.selection.main;
  const [cursor, pane] = [view.coordsAtPos(head), view.scrollDOM.getBoundingClientRect()];
  resize();
  if (cursor && cursor.top >= pane.top && cursor.top < pane.bottom) view.dispatch({ effects: EditorView.scrollIntoView(head) });
}

export function goToLine(view, number) {
  view.dispatch({ selection: { anchor: lineOf(view, number).from }, scrollIntoView: true });
  view.focus();
}

/** Shows the file on disk beside the user's text, which can be edited. */
export function compare(parent, disk, mine) {
  const copyButton = () => {
    const button = element("button", { type: "button", ariaLabel: "Copy this change to your text", title: "Copy this change to your text" }, "→");
    // The component listens only for the mouse.
    button.onclick = ({ detail }) => detail || button.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
    return button;
  };
  return new cm.MergeView({
    parent,
    a: { doc: disk, extensions: [basics("The version on disk"), cm.EditorState.readOnly.of(true)] },
    b: { doc: mine, extensions: basics("Your version") },
    revertControls: "a-to-b",
    renderRevertControl: copyButton,
    collapseUnchanged: { margin: 3, minSize: 8 },
  });
}
