"""The layout of a note's neighbours, which its page draws without any script."""

import math
from typing import NamedTuple

from kmgen.core.text import truncate
from kmgen.site.catalog import Card

_MAX_NEIGHBOURS = 8
_MAX_CAPTION = 14
_RADIUS_X, _RADIUS_Y = 82, 62


class Point(NamedTuple):
    card: Card
    x: int
    y: int
    caption: str


def layout_neighbours(neighbours: list[Card]) -> list[Point]:
    """Place the notes on an ellipse around the origin, starting at the top."""
    shown = neighbours[:_MAX_NEIGHBOURS]
    angles = (2 * math.pi * index / len(shown) for index in range(len(shown)))
    return [
        Point(
            card,
            round(_RADIUS_X * math.sin(angle)),
            round(-_RADIUS_Y * math.cos(angle)),
            _caption(card),
        )
        for card, angle in zip(shown, angles, strict=True)
    ]


def _caption(card: Card) -> str:
    return truncate(card.code or card.title, _MAX_CAPTION)
