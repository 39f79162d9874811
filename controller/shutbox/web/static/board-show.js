// Shows the tumbling dice and the highlights on the television, plays its tunes, and speaks as its caller.

import { $, element, fill, setText, upTo } from "./dom.js";
import { _, language } from "./language.js";
import { die } from "./parts.js";
import { isTelevision } from "./side-column.js";
import { remembered } from "./switches.js";

const HIGHLIGHT_MS = { shut_box: 7000, new_leader: 2500, near_miss: 2500 };
const TEASER_MS = 5000;
const GAINS = { 1: 0.13, 2: 0.4, 3: 1 }; // The keys are the box's volumes.
const PIECES_OF_CONFETTI = 80;

/** @type {Record<Tune, [hertz: number, seconds: number][]>} */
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
const soundIsOn = remembered($("#sound"), isTelevision());
const callerIsOn = remembered($("#caller"), isTelevision());
const still = matchMedia("(prefers-reduced-motion: reduce)");
const audio = new AudioContext();

/** @type {number | null | undefined} When the latest announcement was made. It is undefined until the first news. */
let announcedAt;
let highlightEnds = 0;
let gain = 1;

// A browser allows sound only after a click or a key, and iOS allows speech only if it first comes from one.
for (const event of ["click", "keydown"]) addEventListener(event, () => audio.resume());
addEventListener("click", () => call(""), { once: true });

/** @param {Tune} tune */
function play(tune) {
  if (!soundIsOn() || audio.state !== "running") return;
  let at = audio.currentTime;
  for (const [frequency, seconds] of TUNES[tune]) {
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0.25 * gain, at).exponentialRampToValueAtTime(0.02 * gain, at + seconds);
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    note.connect(volume).connect(audio.destination);
    note.start(at);
    note.stop((at += seconds));
  }
}

const voices = () => window.speechSynthesis?.getVoices().filter((each) => each.lang.startsWith(language)) ?? [];
const localVoices = () => voices().filter((each) => each.localService);

/**
 * Speaks in the device's default voice, since Apple lists its novelty voices first. If that is for another
 * language the browser chooses, unless it might choose one that sends the players' names to a server.
 * @param {string} words
 */
function call(words) {
  const local = localVoices();
  if (!callerIsOn() || !local.length) return;
  const hasRemoteVoices = local.length < voices().length;
  let voice = local.find((each) => each.default) ?? null;
  if (!voice && hasRemoteVoices) voice = local[0];
  speechSynthesis.cancel(); // Anything that is still waiting to be said is out of date.
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { lang: language, voice, volume: gain }));
}

/**
 * @param {HighlightKind} highlight
 * @param {string} banner
 */
function showHighlight(highlight, banner) {
  const confetti = upTo(highlight === "shut_box" && !still.matches ? PIECES_OF_CONFETTI : 0).map(() => {
    const piece = element("i", "");
    for (const name of ["across", "delay", "hue"]) piece.style.setProperty(`--${name}`, String(Math.random()));
    return piece;
  });
  Object.assign(fill($("#moment"), ...confetti, element("p", "", banner)), { className: `fit-box ${highlight}`, hidden: false });
  clearTimeout(highlightEnds);
  highlightEnds = setTimeout(() => ($("#moment").hidden = true), HIGHLIGHT_MS[highlight]);
}

/**
 * Shows dice whose faces have nothing to do with the roll.
 * @param {Now} now
 */
export function showTumble({ dice }) {
  if ($("#dice").className === "tumbling") return;
  $("#moment").hidden = true;
  fill($("#dice"), ...dice.map((_face, place) => die(still.matches ? 0 : 3 + 2 * place, _("A tumbling die")))).className = "tumbling";
  for (const selector of ["#headline", "#hint", "#needs", "#dice-caption"]) setText(selector, "");
  play("tumble");
}

/**
 * Plays and says each announcement once, and none that was made before the page was opened.
 * @param {State} state
 */
export function announce({ now: { announcement, highlight }, teasers, volume }) {
  gain = GAINS[volume];
  $("#caller").hidden = !localVoices().length;
  setText("#teaser p", teasers?.length ? teasers[Math.floor(Date.now() / TEASER_MS) % teasers.length] : "");
  $("#teaser").hidden = !teasers?.length;
  if (!highlight) $("#moment").hidden = true;
  const isNew = announcedAt !== undefined && announcement?.at !== announcedAt;
  announcedAt = announcement?.at ?? null;
  if (!isNew || !announcement) return;
  if (highlight && announcement.banner) showHighlight(highlight, announcement.banner);
  if (announcement.tune) play(announcement.tune);
  if (announcement.words) call(announcement.words);
}
