// The television as a host: tumbling dice, the big moments, sound and a caller.

import { _, language } from "./language.js";
import { $, die, element } from "./parts.js";
import { remembered } from "./switches.js";

const MOMENT_MS = { shut_box: 7000, new_leader: 2500, near_miss: 2500 };
const TEASER_MS = 5000;
const PIECES_OF_CONFETTI = 80;
// [hertz, seconds] for each note.
const TUNES = {
  tumble: [[180, 0.04], [0, 0.05], [240, 0.04], [0, 0.06], [160, 0.04], [0, 0.08], [210, 0.04]],
  legal: [[523, 0.07], [784, 0.12]],
  foul: [[147, 0.25], [131, 0.4]],
  over: [[392, 0.15], [330, 0.15], [262, 0.3]],
  win: [[349, 0.13], [440, 0.13], [698, 0.4]],
  new_leader: [[415, 0.1], [554, 0.1], [554, 0.1], [831, 0.35]],
  near_miss: [[311, 0.25], [277, 0.25], [185, 0.6]],
  shut_box: [[523, 0.15], [659, 0.15], [784, 0.15], [1047, 0.35], [0, 0.05], [784, 0.15], [1047, 0.9]],
};

// A phone in the crowd stays quiet unless it is asked.
const isTelevision = matchMedia("(min-aspect-ratio: 1) and (min-width: 900px)").matches;
const soundIsOn = remembered($("#sound"), isTelevision);
const callerIsOn = remembered($("#caller"), isTelevision);
const still = matchMedia("(prefers-reduced-motion: reduce)");
const audio = new AudioContext();
let before, momentEnds;

// A browser allows sound only after a click or a key.
for (const event of ["click", "keydown"]) addEventListener(event, () => audio.resume());

function play(tune) {
  if (!soundIsOn() || audio.state !== "running") return;
  let at = audio.currentTime;
  for (const [frequency, seconds] of TUNES[tune]) {
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0.25, at).exponentialRampToValueAtTime(0.02, at + seconds);
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    note.connect(volume).connect(audio.destination);
    note.start(at);
    note.stop((at += seconds));
  }
}

const voice = () => window.speechSynthesis?.getVoices().find((each) => each.localService && each.lang.startsWith(language));

function call(words) {
  if (!callerIsOn() || !voice()) return;
  speechSynthesis.cancel(); // what is said late is no longer true
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { lang: language, voice: voice() }));
}

function wordsFor({ moment, last_turn: { player, score } }) {
  if (moment === "shut_box") return _("{player} shut the box!", { player });
  if (moment === "new_leader") return _("{player} takes the lead with {score}!", { player, score });
  return _("So close, {player}!", { player });
}

function showMoment(state) {
  const piece = () => {
    const node = element("i", "");
    for (const name of ["across", "delay", "hue"]) node.style.setProperty(`--${name}`, Math.random());
    return node;
  };
  const confetti = state.moment === "shut_box" && !still.matches ? Array.from({ length: PIECES_OF_CONFETTI }, piece) : [];
  $("#moment").replaceChildren(...confetti, element("p", "", wordsFor(state)));
  Object.assign($("#moment"), { className: state.moment, hidden: false });
  clearTimeout(momentEnds);
  momentEnds = setTimeout(() => ($("#moment").hidden = true), MOMENT_MS[state.moment]);
}

// It shows no face that has anything to do with the roll.
export function showTumble(state) {
  if ($("#dice").className === "tumbling") return;
  $("#moment").hidden = true;
  $("#dice").className = "tumbling";
  $("#dice").replaceChildren(...state.last_roll.map((_face, place) => Object.assign(die(still.matches ? 0 : 3 + 2 * place), { ariaLabel: _("A tumbling die") })));
  $("#headline").textContent = $("#hint").textContent = "";
  play("tumble");
}

// Nothing is announced for what had happened before the page was opened.
export function announce(state) {
  const [was, changed] = [before, (key) => JSON.stringify(was[key]) !== JSON.stringify(state[key])];
  before = state;
  $("#caller").hidden = !voice();
  $("#teaser").hidden = !state.teasers?.length;
  $("#teaser").textContent = state.teasers?.[Math.floor(Date.now() / TEASER_MS) % state.teasers.length] ?? "";
  if (!state.moment) $("#moment").hidden = true;
  if (!was || state.game !== "shut") return;
  if (state.last_turn && (changed("last_turn") || changed("turns"))) {
    const said = state.moment ? wordsFor(state) : _("{player} scored {score}", state.last_turn);
    if (state.moment) showMoment(state);
    play(state.moment ?? (state.winners.length ? "win" : "over"));
    call(state.winners.length ? `${said} ${state.headline}` : said);
  } else if (state.verdict === "foul" && changed("standings")) {
    play("foul");
    call(state.headline);
  } else if (state.verdict === "legal" && (changed("verdict") || changed("open"))) {
    play("legal");
    if (state.needs) call(state.needs.words);
  } else if (state.roll && (changed("roll") || was.verdict === "legal") && state.verdict === "waiting") {
    call(String(state.roll.reduce((sum, face) => sum + face)));
  } else if (state.screen_id === "call" && changed("screen_id")) {
    call(state.headline);
  }
}
