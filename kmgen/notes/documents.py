"""Parse a file of any format."""

from kmgen.core import paths
from kmgen.core.config import NO_TEAM_WORDS
from kmgen.notes.document import Document
from kmgen.sensitive.scanner import Patterns, mask


def read_document(path: str, text: str, masking: Patterns | None = None) -> Document:
    """Return the document, or an empty one if it can't be converted, which its Note reports.

    With `masking`, secrets are masked before a conversion, whose escapes could disguise them.
    """
    if not paths.other_format(path):
        return Document(text)
    from kmgen.notes.formats import converted

    text = text if masking is None else mask(text, masking, secrets_only=True)
    try:
        return converted.ConvertedDocument(path, text, NO_TEAM_WORDS)
    except (ImportError, converted.ConversionError):
        return Document("")
