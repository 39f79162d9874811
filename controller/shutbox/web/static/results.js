// A cup's bracket, a season's table and a step of a replay, for a phone or a television.

import { _, decimal, pgettext } from "./language.js";
import { die, element, tileLabel } from "./parts.js";

const REFUSALS = {
  first_roll_stands: _("The first roll stands"),
  tiles_first: _("Put the tiles right first"),
  too_soon: _("Too soon. Roll again"),
  two_dice: _("No: throw two dice"),
  one_die: _("No: throw one die"),
};
const ENDINGS = { "dead roll": _("No move"), "shut box": _("Box shut!"), "given up": _("Gave up"), "stray die": _("Stray die"), beaten: _("Beaten"), stalled: _("No more moves") };
const THROWN_BY = { box: _("Thrown by the box"), reader: _("Read by the tray or camera"), keys: _("Keyed in") };

export const playerLink = (name) => Object.assign(element("a", "name", name), { href: `/league#player/${encodeURIComponent(name)}` });
export const versus = ({ players }) => players.join(` ${_("v")} `);
const ending = ({ ending: how }) => ENDINGS[how] ?? how;

export function bracket(cup, ties = cup.ties) {
  const rounds = [...new Set(ties.map(({ round }) => round))].map((round) => {
    const inRound = ties.filter((tie) => tie.round === round).map((tie) => tieOf(cup, tie));
    return element("section", "round", element("h2", "", round), element("ol", "", ...inRound));
  });
  return element("div", "bracket", ...rounds);
}

function tieOf(cup, { number, players, winner, bye, walkover }) {
  const side = (name) => {
    if (!name) return element("p", "empty", bye ? _("bye") : "…");
    return element("p", !winner ? "" : name === winner ? "won" : "lost", playerLink(name), element("small", "", walkover && name === winner ? _("walkover") : ""));
  };
  return element("li", number === cup.ready[0] && !cup.paused ? "tie next" : "tie", ...players.map(side));
}

export function grid(headings, rows) {
  const line = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell ?? "–")));
  return element("table", "figures", element("thead", "", line("th", headings)), element("tbody", "", ...rows.map((cells) => line("td", cells))));
}

export const figures = ({ played, won, mean, shut_boxes: shut }) => [played, won, mean === null ? null : decimal(mean, 1), shut];

export function table(season, most = Infinity) {
  if (!season.table.length) return element("p", "", _("No match has counted yet."));
  const rows = season.table.slice(0, most).map((line) => [line.place, playerLink(line.name), ...figures(line)]);
  return grid(["", _("Player"), _("Played"), _("Won"), _("Mean"), _("Shuts")], rows);
}

function caption({ kind, dice, details }) {
  const { lift = [], shut = [] } = details;
  return {
    roll: () => [_("Rolled {dice}", { dice: dice.join(" + ") }), THROWN_BY[details.by]],
    move: () => [pgettext("done", "Shut {tiles}", { tiles: [...shut].reverse().join(" + ") }), ""],
    foul: () => [_("Foul"), _("These tiles were wrong: {tiles}", { tiles: [...lift, ...shut].join(", ") })],
    refusal: () => [_("Refused"), REFUSALS[details.reason]],
    correction: () => [_("Roll corrected"), [details.was.join(" + "), details.dice?.join(" + ") ?? _("Stray die")].join(" → ")],
    "stray die": () => [_("Stray die"), _("A die left the tray")],
    turn: () => [_("Scored {score}", details), ending(details)],
  }[kind]();
}

export function replayStep({ tiles, steps }, place) {
  const step = steps[place];
  const { lift = [], shut = [] } = step.details;
  const tile = (_unused, index) => {
    const number = index + 1;
    const wrong = step.kind === "foul" && [...lift, ...shut].includes(number);
    const open = step.standing.includes(number);
    const marked = wrong || (step.kind === "move" && shut.includes(number));
    const node = element("div", `tile${open ? "" : " shut"}${marked ? " marked" : ""}`, String(number));
    return Object.assign(node, { role: "img", ariaLabel: tileLabel(number, open) });
  };
  const [headline, hint] = caption(step);
  const said = element("div", "", element("p", "headline", headline), element("p", "hint", hint), element("p", "place", _("{number} of {count}", { number: place + 1, count: steps.length })));
  const felt = element("div", "felt", element("div", "dice", ...step.dice.map(die)), said);
  return element("section", `replay${step.kind === "foul" ? " foul" : ""}`, element("div", "rack", ...Array.from({ length: tiles }, tile)), felt);
}
