"""Defines the `shutbox history` command."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import click

from shutbox.cli import exports, options
from shutbox.cli.tables import table
from shutbox.storage import history, league, spreadsheets, statistics
from shutbox.storage.spreadsheets import listed, plays

SHOWN_MATCHES = 10
PLAIN_WORDS = {
    "golf": "sum of tiles left",
    "missionary": "count of tiles left",
    "canoga": "pay the difference",
}


@click.command("history")
@options.config
@options.records
@click.option(
    "--last", type=click.IntRange(1, 10**9), metavar="N", help="Only the last N matches. A table shows 10."
)
@click.option("--facts", is_flag=True, help="Every roll, move, foul and correction, in place of matches.")
@options.as_json
@options.as_csv
@options.xlsx
def command(
    config: Path | None,
    records: Path | None,
    last: int | None,
    facts: bool,
    as_json: bool,
    as_csv: bool,
    xlsx: Path | None,
) -> None:
    """List the matches that have been played."""
    exports.one_format(as_json, as_csv, xlsx)
    with exports.reading(options.records_folder(config, records).database) as connection:
        if not (last or as_json or as_csv or xlsx):
            last = SHOWN_MATCHES
        now = league.read(connection)
        matches = (match.as_json(now.roster) for match in history.matches(connection, last))
        if as_json:
            exports.print_json_list(history.listed(connection, last) if facts else matches)
        elif facts:
            headings = ("id", "game", "kind", "details")
            rows = map(_fact_row, history.listed(connection, last))
            if as_csv or xlsx:
                exports.write_sheet(headings, rows, xlsx)
            else:
                _print_facts(headings, rows)
        elif as_csv or xlsx:
            exports.write_sheet(spreadsheets.COLUMNS, spreadsheets.turn_rows(matches, now), xlsx)
        else:
            _print_matches(matches, history.unseen_reset(connection))
            if lost := statistics.counts_of(connection, "matches lost").total():
                click.echo(f"\nMatches that are missing, because the card was full: {lost}.")


def _print_facts(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints the facts in columns of a fixed width, so that only one row is ever in memory."""
    for row in chain([headings, ["-" * len(heading) for heading in headings]], rows):
        click.echo("{:<7}  {:<6}  {:<16}  {}".format(*row).rstrip())


def _print_matches(matches: Iterable[dict[str, Any]], unseen_reset: int | None) -> None:
    count = 0
    for count, match in enumerate(matches, 1):
        if count > 1:
            click.echo()
        click.echo(_described(match))
    if not count:
        click.echo("No match has been played yet.")
    if unseen_reset is not None:
        when = f"after match {unseen_reset} began" if unseen_reset else "before the first match"
        click.echo(f"\nThe lock's code was removed with the three buttons, {when}. Staff have not seen this.")


def _fact_row(fact: dict[str, Any]) -> list[object]:
    return [fact["id"], fact["game"], fact["kind"], listed(fact["details"])]


def _outcome(match: dict[str, Any]) -> str:
    outcome: str = match["outcome"]
    if match["winners"]:
        outcome = f"won by {' and '.join(match['winners'])}"
    if "forfeited_by" in match:
        outcome += f" by {match['forfeited_by']}"
    if "void_reason" in match:
        outcome += f": {match['void_reason']}"
    if "facts_lost" in match:
        outcome += f". Damaged facts left out: {match['facts_lost']}"
    return outcome


def _described(match: dict[str, Any]) -> str:
    rows = [[turn["player"], turn.get("score", ""), turn["ending"], plays(turn)] for turn in match["turns"]]
    turns = table(("Player", "Score", "Ending", "Plays"), rows, left=4)
    handicaps = "".join(f"; {name} without {tiles}" for name, tiles in match.get("handicaps", {}).items())
    played = {rule: value for rule, value in match["rules"].items() if _applies(rule, match["rules"])}
    rules = listed(
        {rule.replace("_", " "): PLAIN_WORDS.get(str(value), value) for rule, value in played.items()}
    )
    counts = "".join(f", {part} {match[part]}" for part in ("season", "cup") if part in match)
    title = f"Match {match['number']}{counts}, {_outcome(match)}"
    return f"{title}\ndate {spreadsheets.date(match)}, {rules}{handicaps}\n{turns}"


def _applies(rule: str, rules: dict[str, Any]) -> bool:
    return rule != "rounds" or rules.get("format") == "rounds"
