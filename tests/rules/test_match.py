from functools import reduce

import pytest

from shutbox.rules.chips import Purse
from shutbox.rules.match import Match, Terms


def played(scores, players="ABC", purse=None, **terms):
    return reduce(Match.after, scores, Match.begin(Terms(players=tuple(players), **terms), purse or Purse()))


def order(match):
    return "".join(turn.player for turn in match.turns)


@pytest.mark.parametrize("count", range(2, 9))
def test_the_lowest_score_wins_once_all_have_played(count):
    players, scores = "ABCDEFGH"[:count], [20, 3, *range(4, 10)][:count]
    assert not played(scores[:-1], players).over
    assert played(scores, players).winners == ("B",)


def test_a_shut_box_wins_at_once():
    assert played([9, 0]).winners == ("B",)


def test_a_tie_is_replayed_by_everyone_from_the_first_who_made_it():
    match = played([9, 4, 4, 7, 5, 5, 8, 8, 1])
    assert (order(match), match.winners) == ("ABCBCACAB", ("B",))


def test_a_tie_above_the_lowest_changes_nothing():
    assert played([9, 9, 4]).winners == ("C",)


def test_a_lone_player_wins_only_by_shutting_the_box():
    assert (played([1], "A").over, played([1], "A").winners) == (True, ())
    assert played([0], "A").winners == ("A",)
