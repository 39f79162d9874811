"""Defines the `shutbox liars-odds` command."""

import json

import click

from shutbox.cli import options
from shutbox.cli.tables import table
from shutbox.core.errors import UserError
from shutbox.rules import bid_chance
from shutbox.rules.house import FACES

UNSEEN_IN_TABLES = (2, 3, 4, 5, 6, 8, 10, 15, 20, 25, 30, 35)
MAX_NEEDED_IN_TABLES = 16


@click.command("liars-odds")
@click.option("--need", type=click.IntRange(0), metavar="K", help="How many of the unseen dice must match.")
@click.option("--unseen", type=int, metavar="N", help="How many dice you cannot see.")
@click.option("--wild", is_flag=True, help="Ones are wild.")
@click.option("--bid", metavar="6x5", help="In place of --need: a bid, such as six fives.")
@click.option("--cup", metavar="5,5,2", default="", help="Your own dice, for --bid.")
@options.as_json
def command(
    need: int | None, unseen: int | None, wild: bool, bid: str | None, cup: str, as_json: bool
) -> None:
    """The chance that a bid holds in Liar's Dice. With no options, two tables."""
    if (need, unseen, bid, cup, as_json) == (None, None, None, "", False):
        click.echo(f"{_table(wild=False)}\n\n{_table(wild=True)}")
        return
    has_need_or_bid = (need is None) != (bid is None)
    if unseen is None or not has_need_or_bid or (cup and bid is None):
        raise UserError(
            "Give --unseen, and either --need or --bid with your --cup. For example: --need 4 --unseen 10"
        )
    if bid is not None:
        need, wild = _needed(bid, cup, wild)
    chance = bid_chance(need or 0, unseen, wild)
    if as_json:
        click.echo(json.dumps({"chance": chance}))
        return
    words = f"{chance:.1%}: it needs {need} of {unseen} unseen dice"
    if wild:
        words += ", with ones wild"
    click.echo(words)


def _needed(bid: str, cup: str, wild: bool) -> tuple[int, bool]:
    """Returns how many unseen dice must match a bid, and whether ones count as wild for it."""
    numbers, held = options.numbers("--bid", bid.lower().replace("x", ",")), options.numbers("--cup", cup)
    if len(numbers) != 2 or numbers[1] not in FACES:
        raise UserError(f'--bid cannot be "{bid}". Give how many and then a face from 1 to 6, such as 6x5.')
    if impossible := [die for die in held if die not in FACES]:
        raise UserError(f"A die in --cup cannot show {impossible[0]}. Its faces are 1 to 6.")
    count, face = numbers
    wild = wild and face != 1  # Ones are not wild in a bid on ones.
    return max(0, count - sum(die == face or (wild and die == 1) for die in held)), wild


def _table(wild: bool) -> str:
    def cell(need: int, unseen: int) -> str:
        return f"{bid_chance(need, unseen, wild) * 100:.1f}" if need <= unseen else ""

    rows = [
        [need, *(cell(need, unseen) for unseen in UNSEEN_IN_TABLES)]
        for need in range(1, MAX_NEEDED_IN_TABLES + 1)
    ]
    title = f"{'Ones wild' if wild else 'Nothing wild'}: the chance in percent, by dice unseen"
    return f"{title}\n{table(['Need', *map(str, UNSEEN_IN_TABLES)], rows)}"
