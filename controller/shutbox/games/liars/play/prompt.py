"""The questions of a round. Each answer gives a new value, so any answer can be taken back."""

from typing import cast

from msgspec import Struct

from shutbox.core.values import replace
from shutbox.games.liars.questions import Answer, Question, Showdown
from shutbox.rules.liars import Bid, Call, Round
from shutbox.rules.seats import Player


class Prompt(Struct, frozen=True):
    """A round as it stands, and what the box must be told next."""

    round: Round
    asks: Question
    count: int = 0  # The count of a bid whose face is still to come.
    call: Call = "liar"
    aloud: bool = False  # Bids are made aloud, so only the one that was called is entered.
    showdown: Showdown | None = None

    @classmethod
    def opening(cls, table: Round, aloud: bool) -> "Prompt":
        """Returns the first question of a round."""
        return cls(table, "who" if aloud else "count", aloud=aloud)

    def options(self) -> list[Answer]:
        """Returns the legal answers."""
        table = self.round
        counts = list(dict.fromkeys(bid.count for bid in table.raises()))
        calls = () if self.aloud else table.calls
        options: dict[Question, list[Answer]] = {
            "who": [*table.still_in],
            "count": [*calls, *counts],
            "face": [bid.face for bid in table.raises() if bid.count == self.count],
            "ones": ["no", "yes"],
            "call": [*table.calls],
            "reveal": [*range(table.dice + 1)],
        }
        return options.get(self.asks, [])

    def answered(self, answer: Answer) -> "Prompt":
        """Returns the question that follows this answer, or else the round's result."""
        table = self.round
        match self.asks, answer:
            case "who", Player() as bidder:
                return replace(self, round=replace(table, player=bidder), asks="count")
            case "count", int(count):
                return replace(self, asks="face", count=count)
            case "face", int(face):
                raised = replace(self, round=table.raised(Bid(self.count, face)), asks="count")
                if self.aloud and raised.round.ones_are_wild:
                    return replace(raised, asks="ones")
                if self.aloud:
                    return raised._ask_call()
                return raised
            case "ones", _:
                return replace(self, round=replace(table, ones_bid=answer == "yes"))._ask_call()
            case "reveal", int(count):
                return self._settled(count)
        return replace(self, asks="reveal", call=cast(Call, answer))

    def _ask_call(self) -> "Prompt":
        return replace(self, asks="call" if len(self.round.calls) > 1 else "reveal")

    def _settled(self, count: int) -> "Prompt":
        table, loser = self.round, self.round.loser(self.call, count)
        assert table.bid
        assert table.bidder
        showdown = Showdown(table.bid, table.bidder, self.call, table.player, count, loser)
        return Prompt(table.lost_by(loser), "result", showdown=showdown)
