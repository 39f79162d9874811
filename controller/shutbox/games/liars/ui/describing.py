"""Describes the moment in a game of Liar's Dice, and puts it into words for the television."""

from shutbox.core.events import Millis
from shutbox.core.language import _, ngettext, shown_name
from shutbox.core.values import replace
from shutbox.games.description import Announcement, Captions, Description, LastTurn, Line, Tune, title_of
from shutbox.games.liars.play.prompt import Showdown
from shutbox.games.liars.play.state import State
from shutbox.games.liars.ui.screens import spoken
from shutbox.rules.seats import Player


def describe(state: State) -> Description:
    table = state.round
    return Description(
        actor=shown_name(table.player.name),
        prompt="answer" if state.prompt and state.prompt.asks != "result" else "roll",
        standings=tuple(_line(state, player) for player in table.cups),
        is_over=bool(table.winner),
        dice=(table.bid.face,) if table.bid else (),
        last=_last_round(state),
        winners=(shown_name(table.winner.name),) if table.winner else (),
    )


def _line(state: State, player: Player) -> Line:
    line = Line(player.id, shown_name(player.name), state.round.cups[player])
    if state.has_left(player):
        return replace(line, status="left")
    return line if line.score else replace(line, status="out")


def _last_round(state: State) -> LastTurn | None:
    """Returns how the round ended, while its result is on show."""
    prompt = state.prompt
    if prompt and prompt.showdown:
        loser = prompt.showdown.loser
        return LastTurn(shown_name(loser.name), "lost a die" if prompt.round.cups[loser] else "out")
    if prompt and prompt.asks == "result" and state.leavers:
        return LastTurn(shown_name(state.leavers[-1].name), "left")
    return None


def captions(state: State, moment: Description, news_at: Millis | None) -> Captions:
    table, prompt = state.round, state.prompt
    headline, hint = _("Liar's Dice"), _("No bid yet")
    if table.bid and table.bidder:
        headline, hint = spoken(table.bid), _("Bid by {bidder}").format(bidder=shown_name(table.bidder.name))
    said = f"{headline}. {hint}"
    if prompt and prompt.asks == "reveal":
        call = _("liar") if prompt.call == "liar" else _("spot on")
        said = hint = _("{player} calls {call}. Lift the cups!").format(player=moment.actor, call=call)
    elif prompt and prompt.showdown and moment.last:
        headline = (_("{} is out") if moment.last.ending == "out" else _("{} loses a die")).format(
            moment.last.player
        )
        hint = _found(prompt.showdown)
        said = f"{hint}. {headline}."
    elif prompt and prompt.asks == "result":  # someone was skipped
        headline = _("{} has left").format(moment.last.player) if moment.last else ""
        hint = "" if moment.is_over else _("Shake again")
        said = " ".join(f"{sentence}." for sentence in (headline, hint) if sentence)
    tune: Tune | None = "win" if moment.winners else "over" if moment.last else None
    return Captions(
        title=title_of(moment),
        tally=ngettext("{count} die", "{count} dice", table.dice),
        headline=headline,
        hint=hint,
        note=_("Ones are wild") if table.ones_are_wild and not moment.last else "",
        standings_title=_("Dice left"),
        odds_title=_("Chance that the bid holds"),
        chances=[table.chance] if state.options.odds and table.chance is not None else None,
        announcement=None
        if news_at is None
        else Announcement(news_at, f"{said} {title_of(moment) * moment.is_over}".strip(), tune),
    )


def _found(showdown: Showdown) -> str:
    verdict = _("Spot on!") if showdown.count == showdown.bid.count else _("Not spot on.")
    bid = _("The bid was {bid},").format(bid=spoken(showdown.bid))
    there = ngettext("and there was {count}", "and there were {count}", showdown.count)
    return f"{verdict} {bid} {there}" if showdown.call == "spot on" else f"{bid} {there}"
