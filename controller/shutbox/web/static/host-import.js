// Shows the names in a file, or in pasted text, before any is added.

import { element, fill } from "./dom.js";
import { _ } from "./language.js";
import { ask, attempt, send } from "./host-controls.js";
import { list, note } from "./pages.js";
import { upload } from "./requests.js";

const encodings = () => ({
  "utf-8": "UTF-8",
  "windows-1252": _("Western (Windows)"),
  macintosh: _("Western (Mac)"),
  "windows-1250": _("Central European (Windows)"),
  "windows-1251": _("Cyrillic (Windows)"),
  "x-mac-cyrillic": _("Cyrillic (Mac)"),
  "windows-1253": _("Greek (Windows)"),
  "windows-1254": _("Turkish (Windows)"),
  "windows-1257": _("Baltic (Windows)"),
});

/**
 * Opens a dialog with the names in `file`, and calls `added` if they are added.
 * @param {Blob} file
 */
export function previewNames(file, added = () => {}) {
  const shown = element("div", "");
  /** @type {NameList} */
  let found;

  /** @param {string[]} columns */
  async function read(columns = [], encoding = "") {
    const query = new URLSearchParams([...columns.filter(Boolean).map((column) => ["column", column]), ["encoding", encoding]]);
    found = await upload(`/api/host/preview?${query}`, file);
    fill(shown, ...choosers(found, read, file instanceof File), ...names(found));
  }

  async function add() {
    if (!found.new.length) throw new Error(found.problem ?? _("They are all on the roster already."));
    await send("add-players", { names: found.new });
    added();
    return _("They are on the roster");
  }

  attempt(async () => {
    await read();
    ask(_("Add these players?"), _("Add"), add, shown);
  });
}

/**
 * @param {NameList} found
 * @param {(columns: string[], encoding: string) => Promise<void>} read
 * @param {boolean} isFile
 */
function choosers({ columns, chosen, encoding }, read, isFile) {
  const select = (/** @type {string[][]} */ options, /** @type {string | number | null} */ current) => element("select", "", ...options.map(([value, label]) => new Option(label, value, false, value === String(current ?? ""))));
  const options = columns.map((label, place) => [String(place + 1), `${place + 1}: ${label}`]);
  const first = select([["", _("Choose…")], ...options], chosen[0]);
  const second = select([["", "–"], ...options], chosen[1]);
  const spelling = select(Object.entries({ [encoding ?? ""]: encoding ?? "", ...encodings() }), encoding);
  first.onchange = second.onchange = spelling.onchange = () => attempt(() => read([first.value, second.value], encoding ? spelling.value : ""));
  const labelled = (/** @type {string} */ label, /** @type {Child} */ node) => element("label", "choice", label, node);
  return [
    ...(columns.length > 1 ? [labelled(_("Column"), first), labelled(_("Joined with"), second)] : []),
    ...(encoding && isFile ? [labelled(_("If accents look wrong"), spelling)] : []),
  ];
}

/** @param {NameList} found */
function names({ problem, left_out: leftOut, new: fresh, known, repeated }) {
  const marked = (/** @type {string} */ remark) => (/** @type {string} */ name) => [name, element("small", "", remark)];
  const lines = [...leftOut.map(marked(_("Title, left out"))), ...fresh, ...known.map(marked(_("Already there"))), ...repeated.map(marked(_("Listed twice")))];
  return problem ? [element("p", "refusal", problem)] : [element("div", "names", list(lines)), note(_("To add: {count}", { count: fresh.length }))];
}
