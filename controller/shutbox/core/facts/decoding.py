"""Decodes a stored row into its fact."""

from msgspec import MsgspecError
from msgspec.json import Decoder

from shutbox.core.facts import common, league, liars, shut
from shutbox.core.facts.common import Fact

_EITHER_GAME: tuple[type[Fact], ...] = (
    common.MatchBegun,
    common.Skipped,
    common.Forfeited,
    common.MatchEnded,
    common.FaultFound,
    common.CodeRemoved,
    common.Abandoned,
    common.ResetSeen,
    common.CodeSet,
    common.CodeRefused,
    common.PhoneAsked,
    common.MatchesLost,
)
GAMES: dict[str, tuple[type[Fact], ...]] = {
    "shut": (
        shut.Rolled,
        shut.RollRefused,
        shut.Moved,
        shut.Fouled,
        shut.Scored,
        shut.RollCorrected,
        shut.DieStrayed,
        shut.Signed,
        shut.InitialsRemoved,
        shut.DayBegun,
        shut.ChipsCleared,
        shut.RowChanged,
    ),
    "": (common.Erased, common.Lost),
    "liars": (liars.BidMade, liars.DieLost, liars.TakenBack),
    league.GAME: (
        league.PlayersAdded,
        league.PlayersImported,
        league.PlayerMerged,
        league.PlayerRemoved,
        league.SeasonBegun,
        league.SeasonEnded,
        league.CupDrawn,
        league.CupPaused,
        league.CupCalledOff,
        league.TieWon,
        league.TieReopened,
        league.MatchVoided,
    ),
}
_DECODERS: dict[tuple[str, str], Decoder[Fact]] = {
    (game, each.kind): Decoder(each) for game, own in GAMES.items() for each in _EITHER_GAME + own
}


def decode(game: str, kind: str, details: str) -> Fact | None:
    """Returns the fact, or None if the box could not have written this row."""
    try:
        fact = _DECODERS[game, kind].decode(details)
    except (KeyError, TypeError, MsgspecError, RecursionError):
        return None
    return fact if fact.makes_sense() else None
