"""Puts the description of Liar's Dice into words for the television and its caller."""

from typing import NamedTuple

from shutbox.core.language import _, ngettext, shown_name
from shutbox.games.description import Announcement, Captions, title_of
from shutbox.games.liars.questions import Showdown
from shutbox.games.liars.ui import words
from shutbox.games.liars.ui.description import LiarsDescription


class Commentary(NamedTuple):
    """What the television shows about the round, and what its caller says."""

    headline: str
    hint: str
    spoken: str


def captions(description: LiarsDescription) -> Captions:
    """Returns the words for the scoreboard, which follows the bidding and not the box's questions."""
    table = description.round
    commentary = _on_the_result(description) if description.asks == "result" else _on_the_bid(description)
    return Captions(
        title=title_of(description),
        tally=ngettext("{count} die", "{count} dice", table.dice),
        headline=commentary.headline,
        hint=commentary.hint,
        note=_("Ones are wild") if table.ones_are_wild and not description.last else "",
        standings_title=_("Dice left"),
        odds_title=_("Chance that the bid holds"),
        chances=None if description.chance is None else [description.chance],
        announcement=_announcement(description, commentary.spoken),
    )


def _on_the_bid(description: LiarsDescription) -> Commentary:
    table = description.round
    headline, hint = _("Liar's Dice"), _("No bid yet")
    if table.bid and table.bidder:
        headline = words.bid(table.bid)
        hint = _("Bid by {bidder}").format(bidder=shown_name(table.bidder.name))
    if not description.call:
        return Commentary(headline, hint, spoken=f"{headline}. {hint}")
    call = _("liar") if description.call == "liar" else _("spot on")
    hint = _("{player} calls {call}. Lift the cups!").format(player=description.actor, call=call)
    return Commentary(headline, hint, spoken=hint)


def _on_the_result(description: LiarsDescription) -> Commentary:
    last = description.last
    if description.showdown and last:
        loss = _("{} is out") if last.ending == "out" else _("{} loses a die")
        headline, hint = loss.format(last.player), _found(description.showdown)
        return Commentary(headline, hint, spoken=f"{hint}. {headline}.")
    # A round with no showdown was ended by skipping a player.
    headline = _("{} has left").format(last.player) if last else ""
    hint = "" if description.is_over else _("Shake again")
    return Commentary(headline, hint, spoken=" ".join(f"{each}." for each in (headline, hint) if each))


def _found(showdown: Showdown) -> str:
    bid = _("The bid was {bid},").format(bid=words.bid(showdown.bid))
    there = ngettext("and there was {count}", "and there were {count}", showdown.count)
    if showdown.call == "liar":
        return f"{bid} {there}"
    verdict = _("Spot on!") if showdown.count == showdown.bid.count else _("Not spot on.")
    return f"{verdict} {bid} {there}"


def _announcement(description: LiarsDescription, spoken: str) -> Announcement | None:
    if description.news_at is None:
        return None
    if description.is_over:
        return Announcement(description.news_at, f"{spoken} {title_of(description)}".strip(), tune="win")
    return Announcement(description.news_at, spoken, tune="over" if description.last else None)
