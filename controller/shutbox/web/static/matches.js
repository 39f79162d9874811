// Past matches, their turns and their replays, for the results and for the host.

import { button, element, fill, withAttributes } from "./dom.js";
import { _, language, shownName } from "./language.js";
import { card, link, list, note } from "./pages.js";
import { get } from "./requests.js";
import { replayStep, versus } from "./results.js";

export const NEWEST = String(10 ** 14);
const OUTCOMES = { unfinished: _("Unfinished"), finished: _("Finished"), forfeited: _("Forfeited"), abandoned: _("Abandoned") };

/**
 * The date is the one at the box, so it is not moved to this phone's time zone.
 * @param {string | null} date
 */
export const day = (date) => (date ? new Date(`${date.slice(0, 10)}T12:00`).toLocaleDateString(language === "en" ? undefined : language, { dateStyle: "medium" }) : _("Date unknown"));

/** @param {string | null} date */
export const dayAndTime = (date) => (date ? `${day(date)}, ${date.slice(11, 16)}` : day(null));

/** @param {Match} match */
function about(match) {
  const won = match.winners.length > 0 && _("Won by {winner}", { winner: match.winners.map(shownName).join(", ") });
  const outcome = match.outcome === "void" ? _("Void: {void_reason}", { void_reason: match.void_reason }) : won || OUTCOMES[match.outcome];
  return [outcome, ...match.counts_for, dayAndTime(match.date)];
}

/** @param {Match[]} matches */
export const matchList = (matches) =>
  matches.length ? list(matches.map((match) => link(`#match/${match.id}`, versus(match), element("small", "", about(match).join(" · "))))) : note(_("None yet."));

/**
 * @param {string} page
 * @param {Listing<{ id: number }>} listing
 */
export const older = (page, { items, more }) => more && element("p", "", link(`#${page}/${items[items.length - 1].id}`, _("Older")));

/** @returns {Promise<Part[]>} */
export async function matchesPage(before = NEWEST) {
  /** @type {Listing<Match>} */
  const found = await get(`/api/matches/before/${before}`);
  return [[found, () => card(_("Matches"), matchList(found.items), older("matches", found))]];
}

/** @param {Match} match */
export function matchCard(match) {
  const turns = match.turns.map(({ id, player, score, summary }) =>
    summary ?? link(`#replay/${match.id}/${id}`, _("{player} scored {score}", { player: shownName(player), score }), element("small", "", _("Tap to replay"))));
  return element("div", "", element("h1", "", versus(match)), ...[...about(match), match.rules].map(note), card(_("Turns"), turns.length ? list(turns) : note(_("None was finished."))));
}

/**
 * @param {string} match
 * @param {Replay} replay
 * @param {(place: number) => void} stepped It is told of each step.
 * @param {Child[]} extras They go under the buttons.
 */
export function replayCard(match, replay, stepped = () => {}, ...extras) {
  let place = 0;
  const picture = withAttributes(element("div", ""), { "aria-live": "polite" });
  const go = (/** @type {number} */ to) => {
    place = to;
    fill(picture, replayStep(replay, place));
    [back.disabled, on.disabled] = [place === 0, place === replay.steps.length - 1];
    stepped(place);
  };
  const back = button(`◀ ${_("Step back")}`, () => go(place - 1), "repeats");
  const on = button(`${_("Forward")} ▶`, () => go(place + 1), "main repeats");
  go(0);
  const title = element("h1", "", _("{player}'s turn", { player: shownName(replay.player) }));
  return element("div", "", title, picture, element("p", "buttons even", back, on), ...extras, element("p", "", link(`#match/${match}`, _("The whole match"))));
}
