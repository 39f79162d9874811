"""Who is playing, and where they sit."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

MAX_PLAYERS = 8
MAX_ROWS = 4
LONGEST_NAME = 20
NAME_RULE = f"A name has 1 to {LONGEST_NAME} printable characters."
DIRECTION_OVERRIDES = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
INVISIBLE_MARKS = dict.fromkeys(
    map(ord, "\u00ad\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u2060\u2066\u2067\u2068\u2069\ufeff")
)
LOOK_ALIKES = {
    **dict.fromkeys(map(ord, "`\u00b4\u02bc\u2018\u2019\u2032"), "'"),
    **dict.fromkeys(map(ord, "\u201c\u201d\u201e"), '"'),
    **dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-"),
    **dict.fromkeys(map(ord, "\ufe0e\ufe0f"), ""),
}

PlayedBy = Literal["person", "box"]
Skill = Literal["off", "easy", "fair", "best"]  # at which the box plays

BOX_ROW = 0  # it has no wood
BOX_NAME = "Robo"  # the same in every language, since the records hold it


@dataclass(frozen=True)
class Player:
    """Scores and chips belong to the id. The name is only shown."""

    id: str
    name: str = field(compare=False)

    @classmethod
    def guest(cls, name: str) -> "Player":
        """Somebody whom the box knows by name alone."""
        return cls(f"guest:{name}", name)


@dataclass(frozen=True)
class Seat:
    player: Player
    row: int = 1  # of tiles
    played_by: PlayedBy = "person"
    start_shut: tuple[int, ...] = ()  # a handicap, on top of the house's


BOX_SEAT = Seat(Player.guest(BOX_NAME), BOX_ROW, "box")


def seat_guests(names: Iterable[str], rows: int = 1, known: Iterable[Seat] = ()) -> tuple[Seat, ...]:
    """They take the rows in order, and share if need be. Those who are `known` keep their handicaps."""
    handicaps = {seat.player: seat.start_shut for seat in known}
    players = enumerate(map(Player.guest, names))
    return tuple(Seat(player, n % rows + 1, start_shut=handicaps.get(player, ())) for n, player in players)


def names_for(count: int, names: Sequence[str]) -> tuple[str, ...]:
    """The first `count` of the names, and numbers for anyone beyond them."""
    taken = {name.casefold() for name in names}
    numbered = (f"Player {seat}" for seat in range(len(names) + 1, 2 * MAX_PLAYERS + 1))
    return (*names, *(name for name in numbered if name.casefold() not in taken))[:count]


def is_name(text: str, longest: int = LONGEST_NAME) -> bool:
    """Joiners and wide spaces belong in names. What would turn the words around one does not."""
    kinds = {unicodedata.category(letter) for letter in text}
    turns_words = {unicodedata.bidirectional(letter) for letter in text} & DIRECTION_OVERRIDES
    return not (
        len(text) > longest or kinds <= {"Cf", "Zs"} or kinds & {"Zl", "Zp", "Cc", "Cs"} or turns_words
    )


def tidied(typed: str) -> str:
    """Drops extra spaces, and the invisible marks that come with a pasted name. Joiners belong in some."""
    return unicodedata.normalize("NFC", " ".join(typed.translate(INVISIBLE_MARKS).split()))


def appearance(name: str) -> str:
    """Returns a key that is the same for two names that a reader could not tell apart."""
    visible = (letter for letter in name.translate(LOOK_ALIKES) if unicodedata.category(letter) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", "".join(visible)).casefold().split())


def same_name(one: str, other: str) -> bool:
    return one.casefold() == other.casefold()


def alphabetical(name: str) -> str:
    """A key for sorting, which puts É with E."""
    return unicodedata.normalize("NFD", name.casefold())
