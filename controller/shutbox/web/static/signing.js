// At a fair, a visitor types their own name for a turn that made the leaderboard.

import { $, fill, setText } from "./dom.js";
import { _ } from "./language.js";
import { messageOf, post } from "./requests.js";

const THANKS_MS = 15000;

const [turnField, nameField, signButton] = [$("#sign-turn", HTMLSelectElement), $("#sign-name", HTMLInputElement), $("#sign button", HTMLButtonElement)];
let offered = "";
let thanksEnd = 0;

/**
 * The form chooses the latest turn only as it appears. After that it never moves to another by itself.
 * @param {News["signable"]} turns
 */
export function showSigning(turns) {
  if (JSON.stringify(turns) === offered) return;
  offered = JSON.stringify(turns);
  const chosen = $("#sign").hidden && $("#sign-thanks").hidden ? String(turns[0]?.turn) : turnField.value;
  const options = turns.map(({ turn, score }) => new Option(score ? _("I scored {score}", { score }) : _("I shut the box!"), String(turn)));
  fill(turnField, new Option(_("Choose your score"), ""), ...options);
  turnField.value = options.some(({ value }) => value === chosen) ? chosen : "";
  $("#sign").hidden = !turns.length;
}

$("#sign").onsubmit = async (event) => {
  event.preventDefault();
  signButton.disabled = true;
  try {
    const name = nameField.value;
    const { waits } = await post("/api/sign", { turn: Number(turnField.value), name });
    nameField.value = "";
    setText("#sign-said", "");
    setText("#sign-thanks", waits ? _("Thank you. Your name will appear once the host has approved it.") : _("Thank you, {name}. You are on the leaderboard.", { name }));
    $("#sign-thanks").hidden = false;
    clearTimeout(thanksEnd);
    thanksEnd = setTimeout(() => ($("#sign-thanks").hidden = true), THANKS_MS);
  } catch (error) {
    setText("#sign-said", messageOf(error));
  }
  signButton.disabled = false;
};
