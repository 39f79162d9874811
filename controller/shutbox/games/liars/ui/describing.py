"""Turns the state of Liar's Dice into its description."""

from shutbox.core.language import _, shown_name
from shutbox.core.values import replace
from shutbox.display.canvas import Named, Text
from shutbox.games.description import LastTurn, Line
from shutbox.games.liars.play.prompt import Prompt
from shutbox.games.liars.play.state import State
from shutbox.games.liars.ui import words
from shutbox.games.liars.ui.description import LiarsDescription
from shutbox.games.liars.ui.presentation import Presentation
from shutbox.rules.liars import Round
from shutbox.rules.seats import Player


def describe(state: State, presentation: Presentation) -> LiarsDescription:
    """Describes the game as it stands, with the question or the result as its instruction."""
    table, prompt = state.round, state.prompt
    description = LiarsDescription(
        actor=shown_name(table.player.name),
        prompt="roll",
        standings=standings(state),
        is_over=bool(table.winner),
        dice=(table.bid.face,) if table.bid else (),
        last=_last_round(state),
        winners=(shown_name(table.winner.name),) if table.winner else (),
        round=table,
        chance=table.chance if state.options.odds else None,
        news_at=presentation.news_at,
    )
    if prompt is None:
        return replace(description, instruction=_("Liar's Dice"), hint=_("Press ROLL to start"))
    description = replace(description, asks=prompt.asks, showdown=prompt.showdown)
    if prompt.asks == "result":
        instruction, hint = _result(description)
        return replace(description, instruction=instruction, hint=hint)
    instruction, hint = _question(prompt, description.chance)
    answers, lit = prompt.options(), presentation.lit_answer
    return replace(
        description,
        prompt="answer",
        instruction=instruction,
        hint=hint,
        answers=(*answers[lit:], *answers[:lit]),
        call=prompt.call if prompt.asks == "reveal" else None,
    )


def standings(state: State) -> tuple[Line, ...]:
    """Returns each player's line, in seating order, with their dice as their score."""
    return tuple(_line(state, player) for player in state.round.cups)


def _line(state: State, player: Player) -> Line:
    line = Line(player.id, shown_name(player.name), score=state.round.cups[player])
    if state.has_left(player):
        return replace(line, status="left")
    if line.score:
        return line
    return replace(line, status="out")


def _last_round(state: State) -> LastTurn | None:
    """Returns how the round ended, while its result is on show."""
    prompt = state.prompt
    if prompt and prompt.showdown:
        loser = prompt.showdown.loser
        return LastTurn(shown_name(loser.name), "lost a die" if prompt.round.cups[loser] else "out")
    if prompt and prompt.asks == "result" and state.leavers:
        return LastTurn(shown_name(state.leavers[-1].name), "left")
    return None


def _result(description: LiarsDescription) -> tuple[Text, Text]:
    """Returns the instruction and the hint at the end of a round."""
    last = description.last
    if description.winners:
        return Named(_("{} wins!"), description.winners[0]), _("Press ROLL to play again")
    who_opens = Named(_("{} opens"), description.actor)
    if last is None or last.ending == "left":
        return _("Shake again"), who_opens
    if last.ending == "out":
        return Named(_("{} is out"), last.player), who_opens
    return Named(_("{} loses a die"), last.player), who_opens


def _question(prompt: Prompt, chance: float | None) -> tuple[Text, Text]:
    """Returns the instruction and the hint while the box is waiting for an answer."""
    table = prompt.round
    wild = _whether_ones_are_wild(table)
    match prompt.asks:
        case "who":
            return _("Whose bid was called?"), wild
        case "count" if table.bid:
            return words.standing_bid(table.bid) + _odds(chance), wild or _("Call, or raise to how many?")
        case "count":
            return _("Bid how many dice?"), wild
        case "face":
            return _("{count} of which face?").format(count=prompt.count), wild
        case "ones":
            return _("Did anyone bid on ones?"), ""
        case "call":
            return _("{standing}. The call?").format(standing=words.standing_bid(table.bid)), ""
    faces = words.faces(table.bid.face) if table.bid else ""
    return _("How many {faces}?").format(faces=faces), _whether_ones_count(table)


def _odds(chance: float | None) -> str:
    """Returns the chance as a clause to follow the bid. It is never rounded to a certainty."""
    if chance is None:
        return ""
    return _(", {chance} true").format(chance=f"{min(max(chance, 0.01), 0.99):.0%}")


def _whether_ones_are_wild(table: Round) -> str:
    if table.ones_are_wild:
        return _("Ones are wild")
    if table.rules.wild_ones:
        return _("Nothing is wild now")
    return ""


def _whether_ones_count(table: Round) -> str:
    if table.bid and table.bid.face == 1:
        return _("Nothing else counts")
    if table.ones_are_wild:
        return _("Count the ones too")
    return _("Ones do not count")
