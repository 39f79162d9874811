"""What a change of name, or a void match, does to the seats and the chips."""

from collections import Counter

from shutbox.core.facts.league import MatchVoided, PlayerRenamed
from shutbox.core.values import replace
from shutbox.games.shut.play.table import Table
from shutbox.rules.chips import Purse
from shutbox.rules.seats import Player, Seat, same_name


def amended(table: Table, fact: PlayerRenamed | MatchVoided) -> Table:
    """The league allows neither to touch the players or the stakes of a match in play."""
    table = table if table.in_play else table.cleared()
    if isinstance(fact, MatchVoided):
        purse = table.purse
        for name, chips in fact.refund.items():
            purse = purse.paid_in([Player.guest(name)], -chips)
        return replace(table, purse=purse)

    def renamed(player: Player) -> Player:
        return Player.guest(fact.to) if same_name(player.name, fact.name) else player

    def in_purse(purse: Purse) -> Purse:
        chips = Counter[Player]()
        for player, held in purse.chips.items():
            chips[renamed(player)] += held
        return Purse(dict(chips))

    def in_seats(seats: tuple[Seat, ...]) -> tuple[Seat, ...]:
        return tuple(
            {renamed(seat.player): replace(seat, player=renamed(seat.player)) for seat in seats}.values()
        )

    terms = replace(table.terms, seats=in_seats(table.terms.seats))
    setup = replace(table.setup, terms=terms, overruled_seats=in_seats(table.setup.overruled_seats))
    match = table.match and replace(table.match, purse=in_purse(table.match.purse))
    return replace(table, setup=setup, purse=in_purse(table.purse), match=match)
