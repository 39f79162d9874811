import { _, decimal, keepTo, ngettext } from "./language.js";
import { $, die, element, follow, row, tileLabel } from "./parts.js";
import { announce, showTumble } from "./board-show.js";
import { showLeague } from "./board-league.js";
import { fitSideColumn } from "./side-column.js";
import { showSigning } from "./signing.js";
import { MOTIONS, clearRows, showRows } from "./rows.js";

const FACES = [
  (count) => ngettext("{count} one", "{count} ones", count),
  (count) => ngettext("{count} two", "{count} twos", count),
  (count) => ngettext("{count} three", "{count} threes", count),
  (count) => ngettext("{count} four", "{count} fours", count),
  (count) => ngettext("{count} five", "{count} fives", count),
  (count) => ngettext("{count} six", "{count} sixes", count),
];

const CALLS = { liar: _("liar"), "spot on": _("spot on") };

const spoken = ({ count, face }) => FACES[face - 1](count);

// A chance is never rounded to a certainty.
function percent(chance, digits = 1) {
  const least = 0.01 / 10 ** digits;
  const certain = chance < 1e-9 || chance > 1 - 1e-9;
  if (!certain && chance < least / 2) return `<${decimal(least * 100, digits)}%`;
  return `${decimal(Math.min(chance, certain ? 1 : 1 - least) * 100, certain ? 0 : digits)}%`;
}

// The page for each game is the same few slots, filled differently.
function shutTheBox(state, winChances) {
  const { last_turn: last, verdict } = state;
  return {
    tally: last ? _("{player} scored {score}", { player: last.player, score: last.score }) : _("Score {score}", { score: state.score }),
    dice: state.last_roll ?? [],
    headline: verdict === "foul" ? [state.rows.length > 1 ? _("Foul on row {row}!", state.fix) : _("Foul!"), state.headline].join(" ") : state.headline,
    hint: state.better_than ? _("{player}'s {score} is better than {better_than}% of turns", { player: last.player, score: last.score, better_than: state.better_than }) : state.over || !state.last_roll ? state.goal : state.hint,
    oddsTitle: _("Chance of shutting the box"),
    chances: state.chances,
    standingsTitle: state.pool ? _("Standings, pool {pool}", { pool: state.pool }) : _("Standings"),
    standings: state.standings.map(({ player, score, fouls }) => {
      const chips = state.chips[player];
      const notes = [
        Object.hasOwn(winChances, player) && percent(winChances[player], 0),
        fouls && ngettext("{count} foul", "{count} fouls", fouls),
        chips && (chips > 0 ? "+" : "") + ngettext("{count} chip", "{count} chips", chips),
      ];
      return [player, score, notes.filter(Boolean).join(", ")];
    }),
  };
}

function found({ bid, call, count }) {
  const verdict = call !== "spot on" ? "" : count === bid.count ? _("Spot on!") : _("Not spot on.");
  return [verdict, _("The bid was {bid},", { bid: spoken(bid) }), ngettext("and there was {count}", "and there were {count}", count)].join(" ").trim();
}

function liarsDice(state) {
  const { bid, showdown, cups } = state;
  const wild = state.wild ? `. ${_("Ones are wild")}` : "";
  const says = showdown
    ? { headline: _("{loser} loses a die", { loser: showdown.loser }), hint: found(showdown) }
    : { headline: bid ? spoken(bid) : _("Liar's Dice"), hint: (bid ? _("Bid by {bidder}", { bidder: state.bidder }) : _("No bid yet")) + wild };
  return {
    ...says,
    ...(state.asks === "reveal" && { hint: _("{player} calls {call}. Lift the cups!", { player: state.player, call: CALLS[state.call] }) }),
    ...(state.over && { headline: _("{player} wins!", { player: state.winners[0] }) }),
    tally: ngettext("{count} die", "{count} dice", Object.values(cups).reduce((sum, dice) => sum + dice)),
    dice: bid ? [bid.face] : [],
    oddsTitle: _("Chance that the bid holds"),
    chances: state.chance === null ? null : [state.chance],
    standingsTitle: _("Dice left"),
    standings: Object.entries(cups).map(([player, dice]) => [player, dice || _("out"), ""]),
  };
}

function showTiles(state) {
  const { fix, verdict } = state;
  const motion = MOTIONS[state.shut_by];
  showRows(state, state, () => element("div", "tile")).forEach((nodes, row) => nodes.forEach((node, place) => {
    const tile = place + 1;
    const atFault = verdict === "foul" && fix.row === row + 1;
    const repair = !atFault ? "" : fix.lift.includes(tile) ? motion.open : fix.shut.includes(tile) ? motion.shut : "";
    node.classList.toggle("fix", Boolean(repair));
    node.replaceChildren(String(tile), element("b", "", repair));
    Object.assign(node, { role: "img", ariaLabel: tileLabel(tile, !node.classList.contains("shut")) });
  }));
}

function showOpponent({ opponent, tiles }) {
  $("#opponent").hidden = !opponent;
  const tile = (_unused, place) => {
    const open = opponent.open.includes(place + 1);
    return Object.assign(element("div", open ? "tile" : "tile shut", String(place + 1)), { role: "img", ariaLabel: tileLabel(place + 1, open) });
  };
  $("#opponent").replaceChildren(...(opponent ? [element("b", "", opponent.name), ...Array.from({ length: tiles }, tile)] : []));
}

function showCups({ cups }) {
  const hidden = (dice) => Array.from({ length: dice }, () => Object.assign(die(0), { ariaLabel: _("A hidden die") }));
  const nodes = Object.entries(cups).map(([player, dice]) => element("div", "cup", element("p", "", player), ...hidden(dice)));
  clearRows();
  $("#cups").replaceChildren(...nodes);
}

function showOdds(title, chances) {
  $("#odds").hidden = !chances?.length;
  if (!chances?.length) return;
  $("#odds-title").textContent = title;
  $("#chance").textContent = percent(chances.at(-1));
  const tallest = Math.max(...chances, 0.02);
  const bar = (chance) => {
    const node = element("i", "", element("span", "", percent(chance, chance < 0.02 ? 1 : 0)));
    node.style.height = `${(chance / tallest) * 100}%`;
    return node;
  };
  $("#bars").replaceChildren(...(chances.length > 1 ? chances.map(bar) : []));
}

function showLeaderboard({ best_of_the_rest: scores = [], shut_boxes: shut }) {
  $("#shut-boxes").hidden = !shut?.all;
  $("#shut-count").textContent = shut ? _("{today} today, {all} in all", shut) : "";
  $("#shut-names").textContent = shut?.names.join(" · ");
  $("#best").hidden = !scores.length;
  $("#best-title").textContent = shut?.all ? _("Best of the rest") : _("Best so far");
  $("#high-scores").replaceChildren(...scores.map(({ name, score }, place) => row(`${place + 1}. ${name}`, score)));
}

follow((news) => {
  const { state: real, address } = news;
  const state = real.demo ?? real;
  const liars = real.game === "liars";
  keepTo(real.language);
  if (real.tumbling) return showTumble(real);
  $("#dice").className = "";
  const slots = (liars ? liarsDice : shutTheBox)(state, real.demo ? {} : news.win_chances);
  $("#cups").hidden = !liars;
  (liars ? showCups : showTiles)(state);
  showOpponent(state);
  $("#needs").textContent = state.needs ? [state.needs.words, state.needs.chance && percent(state.needs.chance, 0)].filter(Boolean).join(" ") : "";
  announce(real);
  $("#demo").hidden = !real.demo;
  $("#player").textContent = real.demo ? _("Demo") : state.over ? (state.winners.length === 1 ? _("{player} wins!", { player: state.winners[0] }) : _("Game over")) : _("{player} to play", { player: state.player });
  for (const slot of ["tally", "headline", "hint"]) $(`#${slot}`).textContent = slots[slot];
  $("#dice").replaceChildren(...slots.dice.map(die));
  $("#game").className = state.verdict === "foul" ? "foul" : "";
  showOdds(slots.oddsTitle, slots.chances);
  $("#standings-title").textContent = slots.standingsTitle;
  $("#legend").hidden = Boolean(real.demo) || !Object.keys(news.win_chances).length;
  $("#legend").textContent = _("{chance} to win", { chance: "%" });
  $("#standings").replaceChildren(...slots.standings.map((line) => row(...line, !state.over && line[0] === state.player)));
  showLeaderboard(real);
  showLeague(news);
  showSigning(news.signable);
  $("#faults").hidden = !real.faults.length;
  $("#faults").textContent = _("Out of order: {parts}", { parts: real.faults.join(", ") });
  if ($("#address").textContent !== address) $("#code").src = `/address.svg?${encodeURIComponent(address)}`;
  $("#address").textContent = address;
  fitSideColumn();
});
