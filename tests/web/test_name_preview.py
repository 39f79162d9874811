"""The preview of a list of names on a small phone."""

import pytest
from playwright.sync_api import expect

from shutbox.core.language import catalogue
from tests.league.test_name_lists import HEADED, NOTES, PAIR, workbook
from tests.support.boxes import until
from tests.support.live import live_box, reserved_port
from tests.support.phone import Phone
from tests.web.test_league_night import screen, tap  # noqa: F401


def preview(open_page, box, port, raw, language="en"):
    phone = Phone(port).pair(box)
    phone.do("add-players", names=["Guest 001"])
    if language != "en":
        phone.choose("language", language)
    page = open_page("phone", "about:blank")
    page.set_viewport_size({"width": 360, "height": 640})
    name, _, value = phone.cookie.partition("=")
    page.context.add_cookies([{"name": name, "value": value, "url": box.address}])
    page.goto(box.address + "host#players")
    page.locator("[type=file]").set_input_files({"name": "list", "mimeType": "text/plain", "buffer": raw})
    return page


def roster(box):
    return [player.name for player in box.simulator.assembly.status.league.roster.members]


@pytest.mark.parametrize("language", ["en", "de"])
def test_every_row_of_a_long_list_can_be_reached_and_put_back_or_left_out(language, screen, tmp_path):  # noqa: F811
    say, port = catalogue(language).gettext, reserved_port()
    names = [f"Guest {number:03}" for number in range(100)]
    too_long = "Christopher Featherstonehaugh"
    raw = "\n".join(["Zoe", "Name,Paid", *names, "guest 000", too_long, "Suma,10"]).encode()
    with live_box(port, records={"directory": str(tmp_path)}) as box:
        page = preview(screen, box, port, raw, language)
        rows, summary = page.locator("dialog li"), page.locator("dialog [role=status]")
        expect(rows.locator("span > span")).to_have_text(
            ["Zoe", "Name", *names, "guest 000", too_long, "Suma"]
        )
        remarks = "Title, left out", "Heading, left out", "Already there", "Listed twice", "Cannot be a name"
        expect(rows.locator("small:not(:empty)")).to_have_text([*map(say, remarks), say("Total, left out")])
        expect(summary).to_contain_text(too_long)
        expect(summary).to_be_in_viewport(ratio=1)

        page.locator("dialog").evaluate("dialog => dialog.scrollTo(0, dialog.scrollHeight)")
        expect(rows.last).to_be_in_viewport(ratio=0.99)
        last, foot = rows.last.bounding_box(), summary.bounding_box()
        assert last["y"] + last["height"] <= foot["y"]
        for place in (104, 103, 4, 0):
            rows.nth(place).click()
        expect(rows.nth(4)).to_contain_text(say("Left out by you"))
        counts = say("Rows: {rows}. Left out: {left}. To add: {count}.")
        expect(summary).to_have_text(counts.format(rows=105, left=3, count=100))
        expect(page.locator("dialog button.main")).to_be_in_viewport(ratio=1)
        tap(page, say("Add"))
        until(lambda: len(roster(box)) > 1)
        assert roster(box) == [*names[:2], *names[3:], "Suma", "Zoe"]


def test_a_sheet_can_be_chosen(box, port, screen):  # noqa: F811
    page = preview(screen, box, port, workbook(One=NOTES, Two=HEADED[1:]))
    expect(page.locator("dialog")).to_contain_text("Choose a sheet")
    page.get_by_label("Sheet").select_option("Two")
    expect(page.locator("dialog li")).to_have_text(PAIR)
    tap(page, "Add")
    until(lambda: roster(box) == ["Anna Berg", "Guest 001", "Tom Hale"])
