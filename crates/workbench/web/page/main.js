// Keeps the page in step with the server, and passes on what the user does in it.
import { ACTIONS } from "./actions.js";
import { drawExcel } from "./excel.js";
import { drawPowerPoint } from "./powerpoint.js";
import { Toolbar } from "./toolbar.js";
import { drawWord } from "./word.js";

/**
 * @typedef {{revision: number, app: keyof typeof VIEWS, fileName: string, profile: string, lacks: string[],
 *   selection: string, document: any}} View
 */

const POLL_MS = 250;
const VIEWS = { Word: drawWord, Excel: drawExcel, PowerPoint: drawPowerPoint };

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const track = /** @type {HTMLInputElement} */ (byId("track"));

/** @type {View | undefined} */
let drawn;
/** @type {Toolbar | undefined} */
let toolbar;
/** Why the last request was refused. It shows until the next, however often the page is drawn. */
let refusal = "";

/**
 * @param {string} action
 * @param {object} body
 */
async function post(action, body) {
  const response = await fetch(`/api/${action}`, { method: "POST", body: JSON.stringify(body) });
  refusal = response.ok ? "" : await response.text();
  if (refusal) byId("problem").textContent = refusal;
  await refresh();
}

/** @param {string} ref */
async function select(ref) {
  await post("select", { ref });
  // The server names a selection by its words, which can stand in a paragraph twice.
  if (ref.includes("@")) toolbar?.aimAt(ref);
}

/** @param {View} view */
function draw(view) {
  const { app, fileName, profile, lacks, selection } = view;
  document.title = `${fileName} – Deskhand workbench`;
  document.body.dataset.app = app;
  byId("file-name").textContent = fileName;
  byId("save").setAttribute("download", fileName);
  byId("selection").textContent = `Selected: ${selection}`;
  byId("problem").textContent = refusal || (lacks.length > 0 ? `A saved copy lacks ${lacks.join("; ")}.` : "");
  byId("profile").textContent = `Imitating ${app} (${profile})`;
  byId("tracking").hidden = app !== "Word";
  track.checked = Boolean(view.document.tracking);

  const { scrollLeft = 0, scrollTop = 0 } = document.querySelector(".desk") ?? {};
  byId("document").replaceChildren(VIEWS[app](view.document, select));
  document.querySelector(".desk")?.scrollTo(scrollLeft, scrollTop);
  toolbar ??= new Toolbar(byId("toolbar"), ACTIONS[app], (action) => post("act", action));
  if (selection !== drawn?.selection) {
    document.querySelector(".slide[aria-current=true], .selected")?.scrollIntoView({ block: "nearest" });
    toolbar.aimAt(selection);
  }
  drawn = view;
}

async function refresh() {
  const response = await fetch(drawn ? `/api/view?revision=${drawn.revision}` : "/api/view");
  if (response.status !== 200) return;
  const view = await response.json();
  // The answer to a poll can arrive after a newer one.
  if (!drawn || view.revision > drawn.revision) draw(view);
}

track.onchange = () => post("track", { on: track.checked });

async function poll() {
  try {
    await refresh();
  } catch {
    byId("problem").textContent = "The workbench is not answering.";
    drawn = undefined;
  }
  setTimeout(poll, POLL_MS);
}

poll();
