from collections import Counter

import pytest
from hypothesis import given, settings, strategies

from shutbox.core.errors import UserError
from shutbox.core.events import Button
from shutbox.games.shut.play.commands import Abandon, SeatPlayers, SetPreset
from shutbox.league import commands
from shutbox.league.cup import Cup, with_byes
from shutbox.settings.commands import SetCode
from tests.support.league import night

FOUR = ["Ann", "Bob", "Cy", "Di"]


@pytest.mark.parametrize("count", range(2, 65))
@settings(max_examples=5)
@given(chance=strategies.randoms(use_true_random=True))
def test_every_cup_ends_with_one_winner_whatever_is_replayed(count, chance):
    players = [f"Player {number}" for number in range(count)]
    cup = Cup(1, "Cup", {}, tuple(with_byes(players)))
    while cup.ready:
        tie = chance.choice(cup.ready)
        cup = cup.won(tie.number, chance.choice(tie.players), walkover=chance.random() < 0.2)
        if chance.random() < 0.2:
            cup = cup.reopened(tie.number)
    played = [tie for tie in cup.ties if not tie.bye]
    losses = Counter(player for tie in played for player in tie.players if player != tie.winner)
    assert losses == Counter(player for player in players if player != cup.winner)
    assert cup.winner in players
    assert all(tie.left == len(cup.draw) < 2 * count for tie in cup.ties if tie.bye)


def test_the_box_calls_each_pair_through_a_power_cut_at_every_turn(tmp_path):
    with night(tmp_path, *FOUR, "Eve") as box:
        box.ask(commands.DrawCup("The Cup", [*FOUR, "Eve"]))
        called = []
        while box.league.cup.is_running:
            box.stand_the_tiles_up()
            assert box.screen.id == "call"
            called.append(box.state["screen"][:4])
            for score in (43, 42):
                box.turn(score)
                box.restart()
        assert called == [
            ["Cup: Quarter-final", "Ann", "v", "Bob"],
            ["Cup: Semi-final", "Bob", "v", "Cy"],
            ["Cup: Semi-final", "Di", "v", "Eve"],
            ["Cup: Final", "Cy", "v", "Eve"],
        ]
        assert "Eve wins the cup!" in box.state["screen"]


def test_a_void_tie_is_replayed_but_not_once_its_winner_has_played_on(tmp_path):
    with night(tmp_path, *FOUR) as box:
        box.ask(commands.DrawCup("The Cup", FOUR))
        for score in (43, 42) * 3:
            box.turn(score)
        first, _, final = (match.id for match in box.matches())
        with pytest.raises(UserError, match="next cup match has been decided"):
            box.void(first)
        box.void(final)
        box.void(first)
        with pytest.raises(UserError, match="void already"):
            box.void(first)
        box.stand_the_tiles_up()
        assert (box.seated, box.ties[-1]) == (["Ann", "Bob"], [None, "Di", None])


def test_a_corrected_last_roll_takes_the_win_back(tmp_path):
    with night(tmp_path, *FOUR, dice={"source": "keyed"}) as box:
        box.ask(commands.DrawCup("The Cup", FOUR))
        box.turn(42)
        box.turn(43)
        assert box.ties[0][2] == "Ann"
        box.hold(Button.BACK)
        box.choose("Correct the roll")
        box.key_in((2, 1))
        assert (box.ties[0][2], box.seated) == (None, ["Ann", "Bob"])
        box.flip([3], True)
        box.roll((1, 1))
        assert box.ties[0][2] == "Bob"


def test_walkovers_pauses_and_a_tie_that_is_left(tmp_path):
    with night(tmp_path, *FOUR) as box:
        box.ask(commands.DrawCup("The Cup", FOUR))
        box.turn(43)
        with pytest.raises(UserError, match="are playing now"):
            box.ask(commands.GiveWalkover(1, 0, "Ann"))
        box.ask(Abandon())
        box.ask(commands.GiveWalkover(1, 0, "Ann"))
        with pytest.raises(UserError, match="not waiting"):
            box.ask(commands.GiveWalkover(1, 0, "Bob"))
        box.stand_the_tiles_up()
        assert box.seated == ["Cy", "Di"]
        with pytest.raises(UserError, match="Pause it first"):
            box.ask(SeatPlayers(("Ann",)))
        box.ask(commands.PauseCup(1, True))
        box.ask(SetPreset("strict"))
        box.match(Cy=43, Di=42)
        assert box.ties[1][2] is None
        box.ask(commands.UndoWalkover(1, 0))
        box.ask(commands.RenamePlayer("ann", "Anna"))
        box.ask(commands.PauseCup(1, False))
        box.turn(43)
        assert (box.seated, box.matches()[-1].begun.rules["moves"]) == (["Anna", "Bob"], "any")


def test_a_tie_on_two_rows_shows_its_result_before_the_next_call(tmp_path):
    with night(tmp_path, *FOUR, box={"rows": 2}) as box:
        box.ask(commands.DrawCup("The Cup", FOUR))
        box.turn(43)
        box.stand_the_tiles_up()
        box.roll((2, 1))
        box.flip([2, 1], True, row=2)
        box.roll((1, 1))
        assert "Bob wins!" in box.state["screen"]
        box.wait(2600)
        assert (box.screen.id, box.seated) == ("call", ["Cy", "Di"])


@pytest.mark.parametrize("competition", [commands.DrawCup("The Cup", FOUR), commands.BeginSeason("Winter")])
def test_without_the_code_neither_the_plug_nor_the_clock_gets_a_player_out_of_a_match(competition, tmp_path):
    with night(tmp_path, *FOUR, rules={"preset": "fair"}) as box:
        for command in (SetCode((Button.BACK,) * 6), SeatPlayers(("Ann", "Bob")), competition):
            box.ask(command)
        box.turn(1)
        box.wait(60_000)
        box.restart()
        box.press(Button.NEXT)
        box.choose("New match")
        assert (box.screen.id, box.state["turns"]) == ("code", [{"player": "Ann", "score": 1}])


def test_a_result_that_a_walkover_rests_on_cannot_be_corrected(tmp_path):
    with night(tmp_path, *FOUR, dice={"source": "keyed"}) as box:
        box.ask(commands.DrawCup("The Cup", FOUR[:3]))
        box.turn(42)
        box.turn(43)
        box.ask(commands.GiveWalkover(1, 2, "Ann"))
        box.hold(Button.BACK)
        assert "Correct the roll" not in box.state["screen"]


def test_no_handicap_goes_into_a_tie_and_an_earlier_cups_match_can_still_be_voided(tmp_path):
    with night(tmp_path, *FOUR, match={"players": FOUR[:2], "handicaps": {"Bob": [9]}}) as box:
        box.ask(commands.DrawCup("First", FOUR[:2]))
        with pytest.raises(UserError, match="still in the cup"):
            box.ask(commands.RemovePlayer("Bob"))
        box.turn(43)
        box.turn(42)
        box.ask(commands.DrawCup("Second", FOUR))
        box.void(box.matches()[0].id)
        assert (box.matches()[0].begun.handicaps, box.league.cups[1].winner) == (None, None)
        assert (box.league.cups[1].called_off, box.league.cup.is_running) == (True, True)


def test_voiding_a_final_between_two_who_were_merged_calls_nobody_to_play_themselves(tmp_path):
    with night(tmp_path, "Jo", "Tom") as box:
        box.ask(commands.DrawCup("The Cup", ["Jo", "Tom"]))
        box.turn(43)
        box.turn(42)
        box.ask(commands.MergePlayers("Tom", "Jo"))
        box.void(box.matches()[0].id)
        with pytest.raises(UserError, match="removed or merged"):
            box.ask(commands.UndoWalkover(1, 0))
        box.turn(43)
        box.restart()
        assert (box.ties, box.seated, box.state["faults"]) == ([["Jo", "Jo", "Jo"]], ["Jo"], [])


def test_a_player_who_was_removed_is_never_called_back(tmp_path):
    with night(tmp_path, *FOUR) as box:
        box.ask(commands.DrawCup("The Cup", FOUR))
        box.turn(43)
        box.turn(42)
        box.ask(commands.GiveWalkover(1, 1, "Cy"))
        for name in ("Ann", "Di"):
            box.ask(commands.RemovePlayer(name))
        with pytest.raises(UserError, match="Di was removed"):
            box.ask(commands.UndoWalkover(1, 1))
        box.void(box.matches()[0].id)
        box.stand_the_tiles_up()
        assert (box.league.cup.ties[0].walkover, box.seated) == (True, ["Bob", "Cy"])


@pytest.mark.parametrize(
    "change", [commands.RenamePlayer("Ann", "Anna"), commands.MergePlayers("Ann", "Eve")]
)
def test_a_change_of_player_and_a_draw_just_after_a_match_call_the_right_pair(change, tmp_path):
    with night(tmp_path, *FOUR, "Eve", box={"rows": 2}) as box:
        box.ask(SeatPlayers(("Ann",)))
        box.roll((1, 1))
        box.flip([2], True)
        box.roll((1, 1))
        box.lift_all()
        box.ask(change)
        box.ask(commands.DrawCup("The Cup", ["Cy", "Di"]))
        box.wait(2600)
        assert box.state["screen"][:4] == ["Cup: Final", "Cy, row 1", "v", "Di, row 2"]
