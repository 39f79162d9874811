import pytest

from shutbox.vision.cause import RULES, Evidence, rule_for

PUSHED = {"same_faces": True, "moved": 4}
ROLLED_TO_A_HAND = {"in_a_hand": True, "ran_free": True, "other_faces": 1}
CASES = [
    ({}, "arrived"),
    ({"ran_free": True}, "arrived"),
    (PUSHED | {"were_removed": True, "moved": 0}, "arrived"),
    (PUSHED | {"out_of_sight": 1500, "ran_free": True}, "arrived"),
    (PUSHED | {"out_of_sight": 1500, "in_a_hand": True}, "perhaps pushed"),
    (PUSHED | {"out_of_sight": 1500}, "perhaps pushed"),
    (ROLLED_TO_A_HAND, "arrived"),
    (ROLLED_TO_A_HAND | {"all_in_a_hand": True}, "set down"),
    (ROLLED_TO_A_HAND | {"all_in_a_hand": True, "other_faces": 2}, "arrived"),
    (PUSHED | {"in_a_hand": True, "other_faces": 3, "placed_in_turn": True}, "pushed"),
    (PUSHED | {"in_a_hand": True, "other_faces": 3}, "tumbled"),
    (PUSHED | {"ran_free": True, "out_of_sight": 100}, "pushed"),
    (PUSHED | {"in_a_hand": True, "out_of_sight": 600}, "pushed"),
    (PUSHED | {"moved": 0.1, "out_of_sight": 5000}, "pushed"),
    (PUSHED | {"out_of_sight": 600}, "perhaps pushed"),
    ({"interfered_with": True, "other_faces": 9}, "interfered with"),
    ({"in_a_hand": True, "ran_free": True}, "set down"),
    ({"slid_in_later": True}, "set down in turn"),
    ({"slid_in_later": True, "other_faces": 1}, "set down in turn"),
    ({"slid_in_later": True, "other_faces": 2}, "arrived"),
    ({"in_a_hand": True, "placed_in_turn": True, "other_faces": 8}, "tumbled"),
    ({"moved": 1}, "tipped over"),
]


@pytest.mark.parametrize(("evidence", "name"), CASES)
def test_the_rule_that_decides(evidence, name):
    assert rule_for(Evidence(**evidence)).name == name


def test_every_rule_has_a_case():
    assert {rule.name for rule in RULES} == {name for _evidence, name in CASES}
