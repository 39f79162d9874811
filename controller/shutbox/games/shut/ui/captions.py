"""Puts the description of the moment into words for the television and its caller."""

from shutbox.core.language import _
from shutbox.games.description import Announcement, Captions, Description, LastTurn, Tune, title_of
from shutbox.games.shut.coach import Coach
from shutbox.games.shut.play.state import State
from shutbox.games.shut.ui import words
from shutbox.games.shut.ui.presentation import Presentation
from shutbox.rules.verdict import Verdict


def captions(
    state: State, moment: Description, presentation: Presentation, coach: Coach, headline: str, hint: str
) -> Captions:
    """`headline` and `hint` are the display's own, so that the room and the player hear the same thing."""
    table, last = state.table, moment.last
    if moment.prompt == "foul":
        foul = _("Foul on row {row}!").format(row=state.ruling.row) if len(state.rows) > 1 else _("Foul!")
        cry = _("Oops!") if table.setup.preset.has_gentle_fouls else foul
        headline = f"{cry} {headline}"
    if last and last.better_than:
        hint = _("{player}'s {score} is better than {better_than}% of turns").format(
            player=last.player, score=last.score, better_than=last.better_than
        )
    elif hint == words.goal(table.terms):  # the page has a place of its own for that
        hint = ""
    if moment.is_over and not presentation.notice:  # the title names the winners
        headline = words.ENDINGS[last.ending] if last else ""
    is_scored = last and not table.turn
    return Captions(
        title=title_of(moment),
        tally=_ended(last)
        if last and is_scored
        else ""
        if moment.score is None
        else words.score(moment.score),
        headline=headline,
        hint=hint,
        note=words.needs(moment.needs, table.setup.preset.gentle) if moment.needs else _tie(moment),
        dice_caption=_("{player}'s roll").format(player=moment.dice_of)
        if moment.dice_of and (is_scored or moment.dice_of != moment.actor)
        else "",
        standings_title=_("Standings, pool {pool}").format(pool=moment.pool)
        if moment.pool
        else _("Standings"),
        odds_title=_("Chance of shutting the box"),
        chances=_chances(state, coach),
        announcement=_announcement(moment, presentation, headline, not table.current_match.this_round),
    )


def _ended(last: LastTurn) -> str:
    if last.score is None:
        return _("{player} has left the match").format(player=last.player)
    return _("{player} scored {score}").format(player=last.player, score=last.score)


def _tie(moment: Description) -> str:
    return (
        ""
        if moment.tied_at is None
        else _("Tied at {score}, so everyone plays again").format(score=moment.tied_at)
    )


def _chances(state: State, coach: Coach) -> list[float] | None:
    """Returns the chances through the turn in hand. Between turns they would seem to be the next player's."""
    table = state.table
    if not (table.turn and coach.ready and table.setup.shows_chances) or not state.order.turns_are_comparable:
        return None
    return coach.chances(table.turn, state.standing if state.ruling.verdict == Verdict.LEGAL else None)


def _announcement(
    moment: Description, presentation: Presentation, headline: str, begins_round: bool
) -> Announcement | None:
    if not presentation.news:
        return None
    (news, at), last = presentation.news, moment.last
    if news == "turn" and last:
        banner = {
            "shut_box": _("{player} shut the box!").format(player=last.player),
            "new_leader": _("{player} takes the lead!").format(player=moment.leader),
            "near_miss": _("So close, {player}!").format(player=last.player),
            None: "",
        }[moment.highlight]
        said = [banner if moment.highlight == "shut_box" else f"{_ended(last)}. {banner}".strip()]
        said += [title_of(moment)] if moment.winners else [_tie(moment)] * begins_round
        tune: Tune = moment.highlight or ("win" if moment.winners else "over")
        return Announcement(at, " ".join(filter(None, said)), tune, banner)
    if news == "legal":
        return Announcement(at, words.needs(moment.needs) if moment.needs else "", "legal")
    if news == "roll":
        return Announcement(at, str(sum(moment.dice) or ""))
    return Announcement(at, headline if news != "turn" else "", "foul" if news == "foul" else None)
