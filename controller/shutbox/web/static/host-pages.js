// Each page of the host's, as router() takes them. `box` and `league` are the latest that the box has said.

import { _, ngettext } from "./language.js";
import { act, ask, attempt, buttons, choices, field, fileButton, finder, form, picker, say, sayToConfirm, send, sendToConfirm } from "./host-controls.js";
import { previewNames } from "./host-import.js";
import { day, matchCard, replayCard } from "./matches.js";
import { card, link, list, note } from "./pages.js";
import { button, element } from "./parts.js";
import { download, get, post, upload } from "./requests.js";
import { playerLink, table, versus } from "./results.js";

const IF_VOID = {
  replay: _("The cup match is played again."),
  walkover: _("A player has been removed or merged, so the cup match becomes a walkover."),
  "no winner": _("That cup is over, so it is left with no winner."),
};

const picked = { match: [], cup: [] };

// A request gives each player's id and name, so that the box can tell when this page is out of date.
const namesOf = (roster) => roster.map(({ name }) => name);
const called = (roster, name) => roster.find((player) => player.name === name);

const isCalling = (cup) => cup?.running && !cup.paused;
const saver = (label, name) => button(label, () => attempt(async () => _("Saved as {name}", { name: await download(`/api/host/${name}`) })));

export function tonight({ box, league }) {
  const calling = isCalling(league.cup);
  return [
    [[box.seated, box.in_play, box.faults.length, box.needs_a_code, box.waiting.length], () => atTheBox(box)],
    [[box.recent_first, calling], () => card(_("Who plays next"), ...(calling ? [note(_("The cup is calling the players. Pause it under League to play other matches."))] : nextMatch(box)))],
    [[box.rules, calling, box.off_season, league.season?.number], () => card(_("Rules"), ...(calling ? [note(league.cup.rules)] : rules(box, league.season)))],
    [[box.showing.view, Boolean(league.cup), Boolean(league.season)], () => television(box.showing.view, league)],
  ];
}

function atTheBox({ seated, in_play: inPlay, faults, needs_a_code: needsACode, waiting }) {
  const end = () => ask(_("End this match with no result? Any stakes stay in the pool."), _("End it"), () => sendToConfirm("end-match", { token: inPlay }, _("The match is ended")));
  return card(
    inPlay ? _("Playing now") : _("Seated at the box"),
    element("p", "seated", seated.join(", ")),
    inPlay && buttons(button(_("End this match"), end)),
    faults.length && element("p", "", link("#box", ngettext("The box has {count} fault", "The box has {count} faults", faults.length))),
    needsACode && element("p", "", link("#box", _("The box is unlocked, because it has no code."))),
    waiting.length && element("p", "", link("#box", `${_("Names waiting")}: ${waiting.length}`)),
  );
}

function nextMatch({ recent_first: roster }) {
  const names = namesOf(roster);
  const order = note("");
  const guests = element("select", "", ...Array.from({ length: 9 }, (_unused, count) => new Option(count)));
  const pick = picker(names, picked.match, () => (order.textContent = picked.match.join(" → ") || (names.length ? _("Tap them in the order of play.") : _("Add names under Players."))));
  const seat = async () => {
    if (!(await act("seat", { players: picked.match.map((name) => called(roster, name)), guests: Number(guests.value) }, _("They are seated")))) return;
    picked.match.length = guests.value = 0;
    pick.show();
  };
  return [pick, order, element("label", "choice", _("Guests"), guests), buttons(button(_("Seat them"), seat, "main"))];
}

function rules({ rules: settings, off_season: offSeason }, season) {
  const warning = [element("p", "refusal", _("Matches by these rules do not count for the season.")), buttons(button(_("Use the season's rules"), () => act("season-rules", { number: season.number }, _("Saved"))))];
  return [...(offSeason ? warning : []), ...choices(settings)];
}

function television(showing, league) {
  const views = [["", _("The game")], league.cup && ["cup", _("The cup")], league.season && ["season", _("The table")]].filter(Boolean);
  const show = ([view, label]) => Object.assign(button(label, () => act("show", { view })), { ariaPressed: view === showing });
  return card(_("The television shows"), buttons(...views.map(show)), note(_("It goes back to the game at the next roll.")));
}

export function players({ box, league: { roster } }) {
  return [
    [null, addPlayers],
    [[roster, namesOf(box.recent_first).sort(), box.recent_first.map(({ id }) => id).sort()], () => {
      const lines = list(roster.map((name) => [playerLink(name), Object.assign(button(_("Change"), () => change(name, roster, box.recent_first)), { ariaLabel: _("Change {name}", { name }) })]));
      return card(ngettext("{count} player", "{count} players", roster.length), finder(roster, [...lines.children]), lines);
    }],
    [null, forgetting],
  ];
}

function addPlayers() {
  const names = field(_("Type or paste names, one to a line"), { name: "names", rows: 3 }, "textarea");
  const typed = element("form", "", names, buttons(element("button", "main", _("Add…")), fileButton(_("Import a file"), previewNames)));
  typed.onsubmit = (event) => {
    event.preventDefault();
    previewNames(new Blob(["\ufeff", typed.elements.names.value]), () => typed.reset());
  };
  return card(_("Add players"), typed);
}

function forgetting() {
  const forget = ({ name }) => sendToConfirm("forget", { name }, _("The box is erasing the name, and will start again."));
  const question = _("Erase a name from the box and its copies, for good? The matches stay, with an anonymous player. Backups on phones still hold it.");
  const asking = () => ask(question, _("Erase it"), forget, field(_("The name to erase"), { name: "name", maxLength: 20 }));
  return card(_("Forget someone"), note(_("This works for a player, a past player, or a name on the leaderboard.")), buttons(button(_("Erase a name…"), asking)));
}

function change(name, roster, everyone) {
  const player = called(everyone, name);
  const others = roster.filter((other) => other !== name);
  const into = element("label", "", _("Is the same person as"), Object.assign(element("select", "", new Option(_("Choose…"), ""), ...others.map((other) => new Option(other, other))), { name: "into", required: true }));
  const merge = () => ask(_("{name}'s results and chips will go to the other player, for good.", { name }), _("Merge"), ({ into: other }) => sendToConfirm("merge", { player, into: called(everyone, other) }, _("Merged")), into);
  const remove = () => ask(_("Take {name} off the roster? Their results stay, and adding the name again brings them back.", { name }), _("Remove"), () => send("remove", { player }, _("Removed")));
  const rename = ({ to }) => send("rename", { player, to }, _("Renamed"));
  ask(name, _("Rename"), rename, buttons(others.length && button(_("Merge…"), merge), button(_("Remove…"), remove)), field(_("New name"), { name: "to", value: name, maxLength: 20 }));
}

export function competitions({ box, league: { cup, season, seasons } }) {
  const ended = seasons.filter(({ number }) => number !== season?.number).reverse();
  return [
    cup?.running ? [cup, () => runningCup(cup)] : [[box.recent_first, cup], () => newCup(box.recent_first, cup)],
    [season, () => (season ? runningSeason(season) : newSeason())],
    ...(ended.length ? [[ended, () => card(_("Past seasons"), list(ended.map(({ number, name }) => [name, saver(_("Download the table"), `season-${number}.xlsx`)])))]] : []),
    [null, () => element("p", "", link("/league", _("All cups, seasons and results")))],
  ];
}

function newCup(roster, last) {
  const names = namesOf(roster);
  const count = note("");
  const pick = picker(names, picked.cup, () => (count.textContent = _("Picked: {count}. It is played by the rules that are set under Tonight.", { count: picked.cup.length })));
  const all = () => {
    picked.cup.splice(0, Infinity, ...(picked.cup.length < names.length ? names : []));
    pick.show();
  };
  const draw = async ({ name }) => {
    await send("draw-cup", { name, players: picked.cup.map((each) => called(roster, each)) });
    picked.cup.length = 0;
    return _("The cup is drawn");
  };
  return card(
    _("A new cup"),
    last?.winner && element("p", "", link("/league#cup", _("{winner} won {name}", { winner: last.winner, name: last.name }))),
    last?.winner && list(walkovers(last)),
    pick,
    buttons(button(_("Everyone"), all)),
    count,
    form(_("Make the draw"), draw, field(_("The cup's name"), { name: "name", maxLength: 40, defaultValue: _("The Cup") })),
  );
}

// Those whose winner has gone no further.
function walkovers(cup) {
  const movedOn = (tie) => cup.ties.some((later) => later.left < tie.left && later.winner && later.players.includes(tie.winner));
  const undo = (tie) => button(_("Undo"), () => act("undo-walkover", { cup: cup.number, tie: tie.number }, _("The cup match is to be played")));
  return cup.ties.filter((tie) => tie.walkover && !movedOn(tie)).map((tie) => [_("Walkover to {winner}", { winner: tie.winner }), undo(tie)]);
}

function runningCup(cup) {
  const walkover = (tie) => {
    const winner = Object.assign(element("select", "", new Option(_("Choose…"), ""), ...tie.players.map((name, side) => new Option(name, tie.ids[side]))), { name: "winner", required: true });
    ask(versus(tie), _("Give the walkover"), (chosen) => send("walkover", { cup: cup.number, tie: tie.number, ...chosen }, _("{winner} goes through", { winner: tie.players[tie.ids.indexOf(chosen.winner)] })), element("label", "", _("Who goes through?"), winner));
  };
  const line = (tie) => [element("span", "", versus(tie), element("br", ""), element("small", "", tie.round)), button(_("Walkover"), () => walkover(tie))];
  const callOff = () => ask(_("Call {name} off, with no winner?", { name: cup.name }), _("Call it off"), () => sendToConfirm("call-off-cup", { cup: cup.number }, _("The cup is called off")));
  return card(
    cup.paused ? _("{name}: paused", { name: cup.name }) : cup.name,
    note(_("The box calls the cup's matches in this order. To have one replayed, void it under Matches.")),
    buttons(button(cup.paused ? _("Carry on") : _("Pause"), () => act("pause-cup", { cup: cup.number, paused: !cup.paused })), button(_("Call it off"), callOff)),
    element("p", "", link("/league#cup", _("The bracket"))),
    element("div", "names", list([...cup.ready.map((number) => line(cup.ties[number])), ...walkovers(cup)])),
  );
}

function newSeason() {
  const begin = ({ name }) => send("begin-season", { name }, _("The season has begun"));
  return card(_("A new season"), note(_("Every match between players on the roster will count, if it is by the rules that are now set under Tonight.")), form(_("Begin the season"), begin, field(_("The season's name"), { name: "name", maxLength: 40 })));
}

function runningSeason(season) {
  const end = () => ask(_("End {name}? Its table stays under Results.", { name: season.name }), _("End it"), () => sendToConfirm("end-season", { season: season.number }, _("The season is over")));
  return card(season.name, note(season.rules), table(season), buttons(saver(_("Download the table"), `season-${season.number}.xlsx`), button(_("End the season"), end)));
}

export async function match(id) {
  const found = await get(`/api/matches/${id}`);
  const reason = field(_("Why?"), { name: "reason", maxLength: 200 });
  const question = [_("Void this match, for good? Its chips go back, and it leaves the tables."), IF_VOID[found.if_void]].filter(Boolean).join(" ");
  const voiding = () => ask(question, _("Void it"), (typed) => sendToConfirm("void", { match: found.id, ...typed }, _("The match is void")), reason);
  return [[found, () => matchCard(found)], [found.outcome, () => buttons(found.outcome !== "void" && button(_("Void this match"), voiding))]];
}

export async function replay(id, turn) {
  const found = await get(`/api/matches/${id}/turns/${turn}`);
  return [[found, () => {
    let place = 0;
    let sent = Promise.resolve(); // in order, however fast the taps
    const shown = () => onTelevision.ariaPressed === "true";
    const tell = () => {
      const showing = shown() ? { view: "replay", match: Number(id), turn: Number(turn), step: place } : {};
      sent = sent.then(() => post("/api/host/show", showing)).catch((error) => say(error.message, true));
    };
    const onTelevision = button(_("Show on the television"), () => {
      onTelevision.ariaPressed = !shown();
      tell();
    });
    const stepped = (to) => {
      place = to;
      if (shown()) tell();
    };
    return replayCard(id, found, stepped, element("p", "buttons even", onTelevision));
  }]];
}

export function theBox({ box }) {
  const fault = ({ name, advice }) => element("span", "", element("b", "", name), note(advice));
  const signed = ({ fact, name, score }) => [`${name}: ${score}`, button(_("Remove"), () => act("remove-name", { number: fact }, _("Removed")))];
  const review = (turn, approved) => button(approved ? _("Approve") : _("Remove"), () => act("review-name", { turn, approved }, approved ? _("Saved") : _("Removed")));
  const waiting = ({ turn, name, score }) => [`${name}: ${score}`, buttons(review(turn, true), review(turn, false))];
  const unpair = () => ask(_("Unpair this phone? Pairing it again starts at the box."), _("Unpair"), () => send("unpair"));
  return [
    ...(box.waiting.length ? [[box.waiting, () => card(_("Names waiting"), list(box.waiting.map(waiting)))]] : []),
    [box.faults, () => card(_("Faults"), box.faults.length ? list(box.faults.map(fault)) : note(_("None.")))],
    [[box.box, box.has_code], () => card(_("Settings"), ...choices(box.box), ...lock(box.has_code))],
    [null, backups],
    ...(box.signed.length ? [[box.signed, () => card(_("Names on the leaderboard"), list(box.signed.map(signed)))]] : []),
    [box.changes, () => card(_("Changes from phones"), box.changes.length ? list(box.changes.map((each) => changeLine(each, box))) : note(_("None.")))],
    [[box.phone, day(box.date)], () => card(_("This phone"), note(_("Paired as {phone}. The box's date: {date}.", { phone: box.phone, date: day(box.date) })), buttons(button(_("Unpair this phone"), unpair)))],
  ];
}

function changeLine({ phone, change: asked }, box) {
  const labels = {
    "add-players": _("Add players"), "begin-season": _("Begin the season"), "call-off-cup": _("Call it off"), "draw-cup": _("Make the draw"),
    "end-match": _("End this match"), "end-season": _("End the season"), "pause-cup": _("Pause"), "remove-code": _("Remove the code"),
    "remove-name": _("Remove initials"), "review-name": _("Approve names"), "season-rules": _("Use the season's rules"), "undo-walkover": _("Undo"),
    code: _("Set a code"), date: _("The date"), forget: _("Forget someone"), merge: _("Merge"), pair: _("Pair"), remove: _("Remove"), rename: _("Rename"), restore: _("Restore"),
    seat: _("Seat them"), unpair: _("Unpair"), void: _("Void this match"), walkover: _("Walkover"),
  };
  const [action, setting, ...value] = asked.split(" ");
  const choice = box.rules[setting] ?? box.box[setting];
  const chosen = choice && `${choice.label}: ${choice.options.find(([option]) => option === value.join(" "))?.[1] ?? value.join(" ")}`;
  return [labels[action] ?? chosen ?? `${setting}: ${value.join(" ")}`, element("small", "", phone)];
}

// The code itself is entered only on the box, since anyone on this network could read it here.
function lock(hasCode) {
  const set = () => ask(_("The code is entered on the box's own buttons."), _("Set a code"), () => sendToConfirm("code", {}, _("Now enter the new code on the box.")));
  const remove = () => ask(_("Remove the code? Anyone at the box could then change anything, or pair a phone."), _("Remove it"), () => sendToConfirm("remove-code", {}, _("The code is removed")));
  return [note(hasCode ? _("The box has a code.") : _("The box has no code, so anyone at it can pair a phone.")), buttons(button(_("Set a code"), set), hasCode && button(_("Remove the code"), remove))];
}

function backups() {
  const restore = (file) => ask(_("Replace all the box's players, results and chips with those in {name}?", { name: file.name }), _("Restore"), async () => {
    sayToConfirm();
    await upload("/api/host/restore", file);
    return _("Restored. The box is starting again.");
  });
  return card(
    _("Backup"),
    note(_("SD cards wear out. Keep a backup on this phone. It does not hold the lock's code.")),
    buttons(saver(_("Download a backup"), "backup"), fileButton(_("Restore a backup"), restore)),
    element("h2", "", _("For Excel")),
    buttons(saver(_("Every turn"), "history.xlsx"), saver(_("The players"), "players.xlsx")),
  );
}
