// The cards of the host's Box tab for lights and MQTT.

import { button, element, withAttributes } from "./dom.js";
import { act, beginEditing, buttons, form, sendEdit } from "./host-controls.js";
import { _ } from "./language.js";
import { card, note } from "./pages.js";

/** @type {[LightMoment, string][]} */
const MOMENTS = [["roll", _("A roll")], ["foul", _("A foul")], ["new_leader", _("A new leader")], ["box_shut", _("A shut box")]];
const EXACT = { autocomplete: "off", autocapitalize: "none", autocorrect: "off", spellcheck: "false", maxlength: 200 };

/**
 * @param {string} label
 * @param {Record<string, string | number>} attributes
 */
const optional = (label, attributes) => element("label", "", label, withAttributes(element("input", ""), attributes));

/** @param {HostState["wled"]} wled */
export function lightsCard(wled) {
  /** @param {Record<string, string>} typed */
  function save(typed) {
    const presets = Object.fromEntries(MOMENTS.map(([moment]) => [moment, Number(typed[moment])]));
    return sendEdit("wled", wled.version, { url: typed.url, ...presets }, _("Saved"));
  }
  const presets = MOMENTS.map(([name, label]) => optional(label, { name, type: "number", min: 0, max: 250, value: wled[name] || "" }));
  const trials = MOMENTS.map(([type, label]) => button(label, () => act("try-wled", { type }, _("Sent"))));
  const node = card(
    _("WLED lights"),
    form(
      _("Save"), save,
      optional(_("Address, or nothing to switch it off"), { name: "url", value: wled.url, placeholder: "wled.local", inputmode: "url", ...EXACT }),
      element("details", "", element("summary", "", _("Use your own WLED presets, by number")), ...presets),
    ),
    wled.is_on && note(_("Try an effect:")),
    wled.is_on && buttons(...trials),
  );
  node.oninput = () => beginEditing("wled", wled.version);
  return node;
}

/** @param {HostState["mqtt"]} mqtt */
export function brokerCard(mqtt) {
  const password = mqtt.has_password ? _("Password, or nothing to keep it") : _("Password, if it has one");
  const node = card(
    _("MQTT and Home Assistant"),
    form(
      _("Save"), (typed) => sendEdit("mqtt", mqtt.version, typed, _("Saved")),
      optional(_("Address, or nothing to switch it off"), { name: "url", value: mqtt.url, placeholder: "mqtt://homeassistant.local", inputmode: "url", ...EXACT }),
      optional(_("User name"), { name: "username", value: mqtt.username, ...EXACT }),
      optional(password, { name: "password", type: "password", ...EXACT, autocomplete: "new-password" }),
    ),
    mqtt.url && note(`${mqtt.topic}/event`),
    mqtt.url && buttons(button(_("Send a test event"), () => act("try-mqtt", {}, _("Sent")))),
  );
  node.oninput = () => beginEditing("mqtt", mqtt.version);
  return node;
}
