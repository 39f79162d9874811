"""Applies a command to a state of Liar's Dice, and gives the next state and the facts."""

from dataclasses import asdict
from typing import Any, TypeAlias

from shutbox.core.commands import Command
from shutbox.core.errors import MatchInPlayError, OutOfDateError
from shutbox.core.facts.common import Abandoned, Fact, Forfeited, MatchBegun, MatchEnded, Skipped
from shutbox.core.facts.liars import BidMade, DieLost, TakenBack
from shutbox.core.values import replace
from shutbox.games.liars.play import commands
from shutbox.games.liars.play.prompt import Prompt
from shutbox.games.liars.play.state import State
from shutbox.games.liars.questions import Answer
from shutbox.rules.seats import names_for, seats_for

MAX_TAKEN_BACK = 20

Outcome: TypeAlias = tuple[State, list[Fact]]


def apply(state: State, command: Command) -> Outcome:
    """Returns the next state and the facts. It raises a UserError to refuse the command."""
    if state.in_play:
        return _in_match(state, state.prompts[-1], command)
    return _between_matches(state, command)


def _between_matches(state: State, command: Command) -> Outcome:
    match command:
        case commands.BeginMatch():
            first = state.options.first_round
            begun = MatchBegun([player.id for player in first.cups], asdict(first.rules))
            return replace(state, prompts=(Prompt.opening(first, state.options.aloud),), leavers=()), [begun]
        case commands.SetPlayers(count):
            names = names_for(count, [seat.player.name for seat in state.options_from_file.seats])
            return apply(state, commands.SeatPlayers(names))
        case commands.SeatPlayers(names):
            return replace(_with_option(state, "seats", seats_for(names)), prompts=()), []
        case commands.SetLiarsOption(option, value):
            return replace(_with_option(state, option, value), prompts=()), []
    raise OutOfDateError


def _in_match(state: State, prompt: Prompt, command: Command) -> Outcome:
    player = prompt.round.player
    match command:
        case commands.BeginRound() if prompt.asks == "result":
            return _asking(state, Prompt.opening(prompt.round, state.options.aloud)), []
        case commands.GiveAnswer(answer) if answer in prompt.options():
            return _answered(state, prompt, answer)
        case commands.TakeBack() if len(state.prompts) > 1:
            was_recorded = prompt.showdown or state.prompts[-2].asks == "face"
            state = replace(state, prompts=state.prompts[:-1])
            if was_recorded:
                return state, [TakenBack(reopens_turn=bool(prompt.showdown))]
            return state, []
        case commands.SkipPlayer():
            without_them = Prompt(prompt.round.lost_by(player, prompt.round.cups[player]), "result")
            state = replace(state, prompts=(without_them,), leavers=(*state.leavers, player))
            return state, [Skipped(player.id), *_result(state)]
        case commands.Forfeit():
            return replace(state, prompts=()), [Forfeited(player.id)]
        case commands.Abandon():
            return replace(state, prompts=()), [Abandoned()]
        case commands.SetLiarsOption(option, value) if option not in commands.RULES:
            state = _with_option(state, option, value)
            # Once anything has been said, a round goes on as it began.
            if prompt == Prompt.opening(prompt.round, prompt.aloud) and not prompt.round.bid:
                reopened = Prompt.opening(prompt.round, state.options.aloud)
                return replace(state, prompts=(*state.prompts[:-1], reopened)), []
            return state, []
    raise MatchInPlayError


def _answered(state: State, before: Prompt, answer: Answer) -> Outcome:
    prompt = before.answered(answer)
    state = _asking(state, prompt)
    if before.asks == "face" and (bid := prompt.round.bid):
        return state, [BidMade(before.round.player.id, bid.count, bid.face)]
    if found := prompt.showdown:
        loser = found.loser.id
        lost = DieLost(
            player=loser,
            ending="lost a die" if prompt.round.cups[found.loser] else "out",
            bid=found.bid,
            bidder=found.bidder.id,
            call=found.call,
            caller=found.caller.id,
            count=found.count,
            loser=loser,
        )
        return state, [lost, *_result(state)]
    return state, []


def _asking(state: State, prompt: Prompt) -> State:
    return replace(state, prompts=(*state.prompts[-MAX_TAKEN_BACK:], prompt))


def _with_option(state: State, option: str, value: Any) -> State:
    return replace(state, options=replace(state.options, **{option: value}))


def _result(state: State) -> list[Fact]:
    """Returns the fact that ends the match, if only one player has dice left."""
    if state.round.winner:
        return [MatchEnded([state.round.winner.id])]
    return []
