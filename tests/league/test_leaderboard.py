from datetime import datetime

import pytest

from shutbox.core.errors import UserError
from shutbox.core.events import Button
from shutbox.games.shut.play.commands import BeginDay, OfferName, RemoveInitials, ReviewName, SignScore
from shutbox.settings.commands import SetDate
from tests.support.league import night


def said_between_turns(box):
    words = set()
    for _ in range(4):
        words.update(box.state["screen"])
        box.wait(2500)
    return words


def test_the_ninth_to_shut_the_box_can_sign_and_the_other_scores_stay(tmp_path):
    with night(tmp_path) as box:
        for score in (34, *[0] * 9):
            box.turn(score)
        assert "No. 9 today! NEXT: sign" in said_between_turns(box)
        for button in (Button.NEXT, *[Button.ROLL] * 3):
            box.press(button)
        assert box.state["shut_boxes"] == {"names": ["AAA", *["Player 1"] * 7], "today": 9, "all": 9}
        assert box.state["best_of_the_rest"] == [{"name": "Player 1", "score": 34}]


def test_only_a_good_score_is_called_high_and_each_is_compared(tmp_path):
    with night(tmp_path) as box:
        box.turn(43)
        assert not [words for words in said_between_turns(box) if "igh score" in words or "%" in words]
        for score in (*[43] * 7, 34, 0, 1):
            box.turn(score)
        assert {"High score! NEXT to sign", "Better than 90% of turns"} <= said_between_turns(box)
        box.void(box.matches()[-2].id)
        box.turn(34)
        assert (box.state["now"]["last"]["better_than"], box.state["shut_boxes"]["all"]) == (80, 0)


def test_today_goes_by_the_date_where_it_is_known_and_else_by_the_switch(tmp_path):
    def after_switching_on(date):
        box.restart()
        if date:
            box.ask(SetDate(datetime.fromisoformat(date)))
        box.turn(0)
        return box.state["shut_boxes"]["today"]

    with night(tmp_path) as box:
        dates = None, None, "2026-12-26T20:00Z", "2026-12-27T01:00Z", "2026-12-27T19:00Z", None
        assert [after_switching_on(date) for date in dates] == [1, 1, 1, 2, 1, 1]


def test_a_visitor_can_sign_once_and_while_the_next_one_plays(tmp_path):
    with night(tmp_path, rules={"preset": "fair"}) as box:
        for score in (1, 0, *[43] * 9):
            box.turn(score)
        too_old, shut, *_ = (next(iter(match.turns)) for match in box.matches())
        box.ask(SignScore("Zoë", shut))
        for turn in (shut, too_old):
            with pytest.raises(UserError, match="has a name already"):
                box.ask(SignScore("Rude", turn))
        assert box.state["shut_boxes"]["names"] == ["Zoë"]
        assert [match["turns"][0].get("initials") for match in box.history()] == [None, "Zoë", *[None] * 9]


def test_a_shut_box_is_never_number_0_today(tmp_path):
    with night(tmp_path) as box:
        box.turn(0)
        box.restart()
        said = said_between_turns(box)
        assert ("High score! NEXT to sign" in said, "No. 0" in str(said)) == (True, False)


def test_names_that_are_waiting_end_with_their_day(tmp_path):
    with night(tmp_path, rules={"preset": "fair"}) as box:
        box.turn(0)
        (turn,) = box.matches()[0].turns
        box.ask(OfferName("Zoë", turn))
        box.ask(BeginDay())
        box.restart()
        with pytest.raises(UserError, match="has changed"):
            box.ask(ReviewName(turn, approved=True))


@pytest.mark.parametrize("waits", [False, True])
def test_a_name_that_staff_removed_or_turned_down_stays_off_through_a_restart(waits, tmp_path):
    with night(tmp_path, rules={"preset": "fair"}) as box:
        box.turn(0)
        (turn,) = box.matches()[0].turns
        box.ask((OfferName if waits else SignScore)("Rude", turn))
        box.ask(ReviewName(turn, approved=False) if waits else RemoveInitials(turn))
        for _ in range(2):
            for command in (SignScore, OfferName):
                with pytest.raises(UserError, match="has a name already"):
                    box.ask(command("Ruder", turn))
            box.press(Button.NEXT)
            assert (box.screen.id != "initials", box.state["shut_boxes"]["names"]) == (True, ["Visitor"])
            box.restart()


def test_a_name_waits_through_a_restart_and_later_turns_and_is_approved_at_the_box(tmp_path):
    with night(tmp_path, rules={"preset": "fair"}) as box:
        box.turn(0)
        box.ask(OfferName("Zoë", *box.matches()[0].turns))
        box.restart()
        for _ in range(4):
            box.turn(43)
        assert "Zoë" not in str(box.state)
        box.hold(Button.BACK)
        for line in ("Names waiting", "Zoë", "Approve"):
            box.choose(line)
        assert box.state["shut_boxes"]["names"] == ["Zoë"]


def test_today_turns_over_at_five_with_nobody_playing(tmp_path):
    with night(tmp_path, "Ann") as box:
        box.match(Ann=0)  # before the box knows the date
        box.ask(SetDate(datetime.fromisoformat("2026-12-26T23:00+01:00")))
        box.match(Ann=0)
        box.wait(5.9 * 3600_000)
        assert box.state["shut_boxes"]["today"] == 2
        box.wait(0.2 * 3600_000)
        assert (box.state["shut_boxes"]["today"], box.state["shut_boxes"]["all"]) == (0, 2)
