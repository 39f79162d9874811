"""Holds the roster, the seasons and the cups as one frozen value, worked out from the facts alone."""

from typing import Any

from msgspec import Struct, field

from shutbox.core.facts import league as facts
from shutbox.core.facts.common import Fact, MatchBegun
from shutbox.core.values import replace
from shutbox.league.cup import Cup, Tie
from shutbox.league.roster import Roster
from shutbox.rules.formats import FORMATS
from shutbox.rules.seats import PlayerId


class Season(Struct, frozen=True):
    """Describes a season, and the rules that its matches must be played by."""

    number: int
    name: str
    rules: dict[str, Any]
    ended: bool = False

    def is_played_by(self, rules: dict[str, Any]) -> bool:
        """Returns whether a match by these rules counts. The ante and any unused term make no difference."""
        used = FORMATS[self.rules["format"]].terms
        ignored = {"ante", *(term for term in ("rounds", "limit") if term not in used)}
        return all(rules.get(rule) == self.rules.get(rule) for rule in {*rules, *self.rules} - ignored)


class League(Struct, frozen=True):
    """Holds the roster, the seasons, the cups and the void matches."""

    roster: Roster = field(default_factory=Roster)
    seasons: dict[int, Season] = field(default_factory=dict)
    cups: dict[int, Cup] = field(default_factory=dict)
    voided: frozenset[int] = frozenset()  # These are the ids of matches.
    latest_match: MatchBegun | None = None

    @property
    def season(self) -> Season | None:
        """Returns the season that is running, if any."""
        latest = next(reversed(self.seasons.values()), None)
        if latest and not latest.ended:
            return latest
        return None

    @property
    def cup(self) -> Cup | None:
        """Returns the latest cup, which may be over."""
        return next(reversed(self.cups.values()), None)

    @property
    def latest_tie(self) -> Tie | None:
        """Returns the cup match that the latest match was played for, if any."""
        match, cup = self.latest_match, self.cup
        if not match or not cup or match.cup != cup.number or match.tie is None:
            return None
        return cup.ties[match.tie]

    def absent_from(self, tie: Tie) -> PlayerId | None:
        """Returns a player who cannot play that cup match, because they were removed or are on both sides."""
        one, other = tie.players
        if one == other:
            return one
        return next((id for id in (other, one) if id not in self.roster.member_ids), None)

    def counts_for_season(self, match: MatchBegun) -> bool:
        """Returns whether a match is between members, without handicaps, and by the season's rules."""
        on_roster = len(match.players) > 1 and self.roster.member_ids.issuperset(match.players)
        if not on_roster or match.handicaps or not self.season:
            return False
        return self.season.is_played_by(match.rules)

    def after(self, fact: Fact) -> "League":
        """Returns the league as a fact leaves it."""
        match fact:
            case MatchBegun():
                return replace(self, roster=self.roster.after(fact), latest_match=fact)
            case facts.PlayerMerged(player, into):
                cups = {number: cup.merged(player, into) for number, cup in self.cups.items()}
                return replace(self, roster=self.roster.after(fact), cups=cups)
            case facts.PlayersNamed() | facts.PlayersAdded() | facts.PlayerRemoved():
                return replace(self, roster=self.roster.after(fact))
            case facts.SeasonBegun(number, name, rules):
                return replace(self, seasons=self.seasons | {number: Season(number, name, rules)})
            case facts.SeasonEnded(number) if number in self.seasons:
                return replace(
                    self, seasons=self.seasons | {number: replace(self.seasons[number], ended=True)}
                )
            case facts.CupDrawn(number, name, rules, draw):
                return replace(self, cups=self.cups | {number: Cup(number, name, rules, tuple(draw))})
            case facts.CupFact(number) if number in self.cups:
                return replace(self, cups=self.cups | {number: _cup_after(self.cups[number], fact)})
            case facts.MatchVoided(match):
                return replace(self, voided=self.voided | {match})
        return self


def _cup_after(cup: Cup, fact: facts.CupFact) -> Cup:
    match fact:
        case facts.TieWon(_, tie, winner, walkover):
            return cup.won(tie, winner, walkover)
        case facts.TieReopened(_, tie):
            return cup.reopened(tie)
        case facts.CupPaused(_, paused):
            return replace(cup, paused=paused)
    return replace(cup, called_off=True)
