// At a fair, a visitor types their own name for a turn that made the leaderboard.

import { _ } from "./language.js";
import { $ } from "./parts.js";
import { post } from "./requests.js";

let offered = "";

export function showSigning(turns) {
  if (JSON.stringify(turns) === offered) return;
  offered = JSON.stringify(turns);
  // Someone who has begun to type keeps their own turn when the next visitor finishes one.
  const kept = $("#sign-name").value && $("#sign-turn").value;
  const option = ({ turn, score }) => new Option(score ? _("I scored {score}", { score }) : _("I shut the box!"), turn, false, String(turn) === kept);
  const gone = kept && !turns.some(({ turn }) => String(turn) === kept);
  $("#sign-turn").replaceChildren(...(gone ? [new Option(_("Choose your score"), "")] : []), ...turns.map(option));
  $("#sign-turn").required = true;
  $("#sign").hidden = !turns.length;
}

$("#sign").onsubmit = async (event) => {
  event.preventDefault();
  event.submitter.disabled = true;
  try {
    const { waits } = await post("/api/sign", { turn: Number($("#sign-turn").value), name: $("#sign-name").value });
    $("#sign-name").value = "";
    $("#sign-said").textContent = "";
    $("#sign-waits").hidden = !waits;
    setTimeout(() => ($("#sign-waits").hidden = true), 15000);
  } catch (error) {
    $("#sign-said").textContent = error.message;
  }
  event.submitter.disabled = false;
};
