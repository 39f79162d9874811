from functools import reduce
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shutbox.rules.chips import Purse
from shutbox.rules.formats import FORMATS
from shutbox.rules.match import Match, Terms
from shutbox.rules.seats import seats_for


def played(scores, players="ABC", purse=None, format="single", **terms):
    terms = Terms(FORMATS[format], seats_for(players), **terms)
    return reduce(Match.after, scores, Match.begin(terms, purse or Purse()))


def order(match):
    return "".join(turn.player.name for turn in match.turns)


def winner(match):
    return "".join(player.name for player in match.winners)


@pytest.mark.parametrize("count", range(2, 9))
def test_the_lowest_score_wins_once_all_have_played(count):
    players, scores = "ABCDEFGH"[:count], [20, 3, *range(4, 10)][:count]
    assert not played(scores[:-1], players).over
    assert winner(played(scores, players)) == "B"


def test_a_shut_box_wins_at_once():
    assert winner(played([9, 0])) == "B"


def test_a_tie_is_replayed_by_everyone_from_the_first_who_made_it():
    match = played([9, 4, 4, 7, 5, 5, 8, 8, 1])
    assert (order(match), winner(match)) == ("ABCBCACAB", "B")


def test_a_tie_above_the_lowest_changes_nothing():
    assert winner(played([9, 9, 4])) == "C"


def test_a_lone_player_wins_only_by_shutting_the_box():
    assert (played([1], "A").over, winner(played([1], "A"))) == (True, "")
    assert winner(played([0], "A")) == "A"


def test_an_ante_is_paid_each_round_and_the_winner_takes_the_pool():
    assert played([9, 4, 4], ante=2).purse.pool == 12
    assert played([9, 4, 4, 0], ante=2).purse.by_name() == {"A": -4, "B": 8, "C": -4}


def test_rounds_are_all_played_even_after_a_shut_box_and_a_tie_adds_one():
    match = played([0, 5, 9, 4, 3, 2], "AB", format="rounds", rounds=2)
    assert (order(match), winner(match)) == ("ABABAB", "B")


def test_a_tournament_ends_with_the_round_in_which_the_limit_is_reached():
    assert not played([45, 20, 45, 20, 10], "AB", format="tournament").over
    assert winner(played([45, 20, 45, 20, 10, 45], "AB", format="tournament")) == "B"
    assert not played([10, 10], "AB", format="tournament", limit=10).over


def test_a_knockout_goes_on_without_those_who_are_out():
    match = played([45, 20, 30, 10, 15], format="knockout")
    assert (order(match), winner(match)) == ("ABCBC", "B")


def test_when_all_go_out_together_those_tied_for_lowest_play_on():
    match = played([30, 30, 30, 20, 15, 15, 2, 1], format="knockout")
    assert (order(match), winner(match)) == ("ABCABCBC", "C")


def test_canoga_pays_differences_and_only_a_shut_box_takes_the_kitty():
    first = played([10, 4, 7], format="canoga", ante=1)
    assert (first.purse.by_name(), first.purse.pool) == ({"A": -7, "B": 8, "C": -4}, 3)
    second = played([0, 4, 7], purse=first.purse, format="canoga", ante=1)
    assert (second.purse.by_name(), second.purse.pool) == ({"A": 20, "B": -1, "C": -19}, 0)


def test_a_race_goes_round_until_the_box_is_shut():
    assert winner(played([1, 2, 3, 4, 0], format="race")) == "B"


@given(
    match_format=st.sampled_from([id for id, each in FORMATS.items() if not each.one_roll_each]),
    count=st.integers(1, 8),
    ante=st.integers(0, 5),
    limit=st.integers(1, 120),
    awkward=st.lists(st.sampled_from([0, 1, 1, 20, 45]), max_size=40),
    chance=st.randoms(use_true_random=True),
)
def test_every_match_ends_chips_add_up_and_nobody_out_is_asked(
    match_format, count, ante, limit, awkward, chance
):
    ante *= "ante" in FORMATS[match_format].terms
    match = played([], "ABCDEFGH"[:count], format=match_format, ante=ante, limit=limit)
    ante *= count > 1  # a lone player stakes nothing
    out, paid_in = set(), ante * count
    for score in chain(awkward, (chance.randrange(46) for _ in range(2000))):
        assert match.player not in out
        before, match = match, match.after(score)
        paid_in += ante * count * (match.round - before.round)
        taken = match.winners and (match_format == "single" or match.this_round[match.winners[0]] == 0)
        assert sum(match.purse.chips.values()) == (0 if taken else -paid_in) == -match.purse.pool
        if match.over:
            break
        if match_format == "knockout" and match.round > before.round:
            totals = {player: match.total(player) for player in before.still_in}
            out |= {
                player for player, total in totals.items() if total >= limit and total > min(totals.values())
            }
    assert match.over
    assert len(match.winners) == 1 or count == 1
    assert not out & set(match.winners)
