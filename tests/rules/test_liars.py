import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shutbox.games.liars.play.prompt import Prompt
from shutbox.rules import RulesError, bid_chance
from shutbox.rules.liars import Bid, LiarsRules, Round
from shutbox.rules.seats import Player
from tests.support.boxes import shutbox


@pytest.mark.parametrize("wild", [False, True])
@pytest.mark.parametrize("unseen", range(6))
def test_the_odds_agree_with_counting_every_throw(unseen, wild):
    matches = [
        sum(die == 5 or (wild and die == 1) for die in throw) for throw in product(range(1, 7), repeat=unseen)
    ]
    for need in range(unseen + 2):
        assert bid_chance(need, unseen, wild) == sum(count >= need for count in matches) / len(matches)


def test_six_fives_holding_two_with_ten_unseen_and_ones_wild():
    assert shutbox(
        "liars-odds", "--bid", "6x5", "--cup", "5,5,2,3,4", "--unseen", 10, "--wild"
    ).stdout.startswith("44.1%")
    chance = json.loads(shutbox("liars-odds", "--need", 4, "--unseen", 10, "--wild", "--json").stdout)[
        "chance"
    ]
    assert f"{chance:.1%}" == "44.1%"
    assert "44.1" in shutbox("liars-odds").stdout.partition("Ones wild")[2]


def test_a_bid_on_ones_is_judged_without_wilds():
    assert shutbox("liars-odds", "--bid", "2x1", "--cup", "1", "--unseen", 1, "--wild").stdout.startswith(
        "16.7%"
    )


@pytest.mark.parametrize(
    "options", ["--need 3", "--need 1 --unseen -1", "--bid 3x7 --unseen 5", "--bid 3x2 --cup 9 --unseen 5"]
)
def test_a_mistake_gives_status_2(options):
    done = shutbox("liars-odds", *options.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_a_bid_that_is_no_raise_is_refused():
    with pytest.raises(RulesError, match="no raise"):
        Round.first(LiarsRules(), "AB").raised(Bid(3, 4)).raised(Bid(3, 4))


@given(
    st.builds(LiarsRules, st.integers(1, 3), st.booleans(), st.booleans()),
    st.integers(2, 8),
    st.booleans(),
    st.randoms(use_true_random=True),
)
def test_any_answers_end_with_one_winner_a_die_at_a_time_and_nobody_out_is_asked(rules, count, aloud, chance):
    table = Round.first(rules, [*map(Player.named, "ABCDEFGH"[:count])])
    while not table.winner:
        prompt = Prompt.opening(table, aloud)
        while prompt.asks != "result":
            assert prompt.round.cups[prompt.round.player] > 0
            prompt = prompt.answered(chance.choice(prompt.options()))
        assert prompt.round.dice == table.dice - 1
        assert prompt.showdown.bidder != prompt.showdown.caller
        table = prompt.round
