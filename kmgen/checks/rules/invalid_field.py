"""A field has an invalid value, the wrong type, or a status that is not allowed.

`kinds.KIND.statuses` in `kmgen.toml` lists the allowed statuses; by default any is allowed. An
invalid date outside the front matter, or an ambiguous date, is only a warning, and the note then
has no date.

An entry of `enforce` or `forbid` is an error if it can't work: its pattern is not valid, matches
every line, times out on a long line as `(a+)+$` does, or does not match its `example`. Without
`governs`, `enforce` is an error and `forbid` a warning.

A decision's status that kmgen does not know is a warning, once for each word. Until `[statuses]`
gives its meaning, such a record counts as in force.

A no-break space after a heading's `#` is a warning too. It looks like a plain space, but makes the
line ordinary text, so a title or a status is lost.

## Example

```yaml
created: 2026-02-30
```

## Fix

Write dates as `YYYY-MM-DD`, and give each field the type that the message names.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.config import CONFIG_FILE
from kmgen.core.finding import Finding, finding
from kmgen.core.terminal import pluralize
from kmgen.notes.dialects.vocabulary import STATUS_WORDS, fold
from kmgen.notes.note import Note


def check(context: CheckContext) -> Iterator[Finding]:
    yield from context.parse_findings("invalid-field")
    if with_rules := [note for note in context.notes if note.rules]:
        from kmgen.codelinks.enforcement.findings import broken_rules

        yield from broken_rules(context.graph.workspace, context.graph.snapshot, with_rules)
    yield from _unknown_statuses(context)
    for note in context.notes:
        allowed = context.graph.config.of_kind(note.kind).statuses
        if allowed and note.status and not _is_allowed(note, allowed):
            stated = f"status `{note.status_text or note.status}`"
            message = f"The {stated} is not allowed. Use one of: {', '.join(allowed)}."
            yield finding("invalid-field", note.path, note.status_line, message, stated)


def _unknown_statuses(context: CheckContext) -> Iterator[Finding]:
    """Report each unknown word on the first record that has it."""
    checked = {note.path for note in context.notes if note.status == "other"}
    # A team that lists its allowed statuses already hears of any other.
    if not checked or context.graph.config.of_kind("adr").statuses:
        return
    by_word: dict[str, list[Note]] = {}
    for note in context.graph.notes.values():
        if note.status == "other" and note.kind == "adr" and _is_unknown_word(note.status_word):
            by_word.setdefault(fold(note.status_word), []).append(note)
    for subject, notes in by_word.items():
        first, word = notes[0], notes[0].status_word
        key = word if word.isascii() and word.isalnum() else f'"{word}"'
        message = (
            f"Unknown status `{word}` in {pluralize(len(notes), 'record')}. Add "
            f'`{key} = "accepted"` under `[statuses]` in {CONFIG_FILE}, or whichever it means: '
            "proposed, rejected, deprecated or superseded."
        )
        if first.path in checked:
            yield finding(
                "invalid-field", first.path, first.status_line, message, subject, as_warning=True
            )


def _is_unknown_word(word: str) -> bool:
    """Rule out dates, and qualified statuses such as `Partly superseded`."""
    meanings = {STATUS_WORDS.get(each, "other") for each in fold(word).split()}
    return meanings == {"other"} and not word[0].isdigit()


def _is_allowed(note: Note, allowed: tuple[str, ...]) -> bool:
    """Match the normalised status, or the first words of the status as written."""
    if note.status in [word.casefold() for word in allowed]:
        return True
    written = f"{fold(note.status_text or '')} "
    return any(written.startswith(f"{fold(word)} ") for word in allowed)
