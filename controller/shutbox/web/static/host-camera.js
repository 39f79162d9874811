// The card of the host's Box tab that sets the camera up.

import { button, element, fill, withAttributes } from "./dom.js";
import { act, attempt, buttons, say } from "./host-controls.js";
import { _ } from "./language.js";
import { card, list, note } from "./pages.js";
import { NOT_PAIRED, download, post, statusOf } from "./requests.js";

const LOOK_MS = 400;
const SMALLEST = 10; // percent of the picture

let isOpen = false;

/**
 * A rectangle over the picture, whose two corners can be dragged, or moved with the arrow keys.
 * @param {number[]} area Its left, top, right and bottom, in percent. It is changed in place.
 * @param {HTMLElement} picture
 */
function marker(area, picture) {
  const frame = element("div", "area");
  const draw = () => Object.assign(frame.style, { left: `${area[0]}%`, top: `${area[1]}%`, right: `${100 - area[2]}%`, bottom: `${100 - area[3]}%` });
  /** @type {(side: number, to: number) => void} */
  const move = (side, to) => {
    const [least, most] = side < 2 ? [0, area[side + 2] - SMALLEST] : [area[side - 2] + SMALLEST, 100];
    area[side] = Math.round(Math.min(most, Math.max(least, to)));
    draw();
  };
  const corners = [_("Top left corner"), _("Bottom right corner")].map((label, place) => {
    const corner = withAttributes(button("", () => undefined, "corner repeats"), { "aria-label": label });
    corner.onpointerdown = ({ pointerId }) => corner.setPointerCapture(pointerId);
    corner.onpointermove = ({ pointerId, clientX, clientY }) => {
      if (!corner.hasPointerCapture(pointerId)) return;
      const { left, top, width, height } = picture.getBoundingClientRect();
      move(2 * place, (100 * (clientX - left)) / width);
      move(2 * place + 1, (100 * (clientY - top)) / height);
    };
    corner.onkeydown = (event) => {
      const way = ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"].indexOf(event.key);
      if (way < 0) return;
      event.preventDefault();
      move(2 * place + (way % 2), area[2 * place + (way % 2)] + (way < 2 ? -1 : 1));
    };
    return corner;
  });
  draw();
  return fill(frame, ...corners);
}

/** @param {CameraView["trials"][number]} trial */
const trialLine = ({ dice, doubt }) => [element("b", "", dice.join(" + ") || "?"), element("small", "", doubt ? `${_("It would ask.")} ${doubt}` : _("It would count."))];

/** @param {NonNullable<HostState["camera_area"]>} saved */
function setUp(saved) {
  const area = [...saved.area];
  const canvas = withAttributes(element("canvas", ""), { role: "img", "aria-label": _("What the camera sees") });
  const [findings, trials] = [element("div", ""), element("div", "")];
  let isTrying = false;
  const trying = button(_("Trial throws"), () => act("camera-trial", { is_on: !isTrying }));
  /** @param {boolean} on */
  function setTrying(on) {
    isTrying = on;
    trying.setAttribute("aria-pressed", String(on));
  }

  /** @param {CameraView} view */
  async function show({ picture, problems, faces, is_a_trial: isATrial, trials: thrown }) {
    setTrying(isATrial);
    const seen = faces.length ? _("It reads {dice}.", { dice: faces.join(" + ") }) : _("Put two dice in the tray, to check the focus.");
    fill(findings, ...problems.map((problem) => element("p", "refusal", problem)), !problems.length && note(seen));
    fill(trials, isTrying && note(_("Throw the dice a few times. These throws start no match.")), thrown.length > 0 && list(thrown.map(trialLine).reverse()));
    if (!picture) return;
    const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(picture), (letter) => letter.charCodeAt(0))], { type: "image/jpeg" }));
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height }).getContext("2d")?.drawImage(bitmap, 0, 0);
  }

  async function keepLooking() {
    if (!canvas.isConnected) return;
    try {
      if (!document.hidden) await show(await post("/api/host/camera"));
    } catch (error) {
      if (statusOf(error) === NOT_PAIRED) return;
    }
    setTimeout(keepLooking, LOOK_MS);
  }

  const record = () => attempt(async () => {
    say(_("Recording for 10 seconds. Throw the dice now."));
    return _("Saved as {name}", { name: await download("/api/host/clip.avi") });
  });
  setTrying(false);
  setTimeout(keepLooking, LOOK_MS);
  return [
    element("div", "view", canvas, marker(area, canvas)),
    note(_("Drag the corners to the edges of the tray. Leave the tiles out.")),
    findings,
    buttons(button(_("Save the area"), () => act("camera-area", { area, was: saved.version }, _("Saved")), "main"), trying, button(_("Record a clip"), record)),
    trials,
  ];
}

/** @param {HostState["camera_area"]} area */
export function cameraCard(area) {
  if (!area) return element("div", "");
  const body = element("div", "");
  /** @param {boolean} open */
  function draw(open) {
    isOpen = open;
    fill(body, ...(open && area ? setUp(area) : []), buttons(button(open ? _("Hide the picture") : _("Show the picture"), () => draw(!open))));
  }
  draw(isOpen);
  return card(_("Camera"), body);
}
