// The toolbar: one of the user's actions, its place and its options.
import { element } from "./dom.js";

/** @typedef {import("./actions.js").Action} Action */
/** @typedef {import("./actions.js").Field} Field */

/**
 * @param {string} name
 * @param {Node} input
 */
const labelled = (name, input) => element("label", {}, [name, input]);

/** @param {string[]} choices */
function drawMenu(choices) {
  const menu = document.createElement("select");
  menu.append(...choices.map((choice) => new Option(choice)));
  return menu;
}

/**
 * @param {string} name
 * @param {Field} field
 */
function drawInput(name, field) {
  const choices = field === "yes or no" ? ["yes", "no"] : field;
  if (Array.isArray(choices)) {
    const menu = drawMenu(["", ...choices]);
    menu.name = name;
    return menu;
  }
  const input = document.createElement("input");
  const placeholder = { color: "#FF0000", fill: "#FFFF00", cells: "one|two" }[name] ?? "";
  return Object.assign(input, { name, type: field === "number" ? "number" : "text", step: "any", placeholder });
}

/**
 * @param {string} text
 * @param {Field} field
 */
function parsed(text, field) {
  if (field === "yes or no") return text === "yes";
  if (field === "list") return text.split("|");
  return field === "number" ? Number(text) : text;
}

export class Toolbar {
  #menu;
  #place = drawInput("ref", "text");
  #options = element("span", { className: "options" });
  #selection = "";
  #actions;

  /**
   * @param {HTMLElement} form
   * @param {Action[]} actions
   * @param {(action: object) => void} act
   */
  constructor(form, actions, act) {
    this.#actions = actions;
    this.#menu = drawMenu(actions.map(({ label }) => label));
    this.#menu.ariaLabel = "Action";
    this.#menu.onchange = () => this.#drawOptions();
    form.onsubmit = (event) => {
      event.preventDefault();
      act(this.#request());
    };
    const place = labelled("ref", this.#place);
    form.replaceChildren(this.#menu, place, this.#options, element("button", {}, ["Do it"]));
    this.#drawOptions();
  }

  get #action() {
    return this.#actions[this.#menu.selectedIndex];
  }

  /** @param {string} selection */
  aimAt(selection) {
    this.#selection = selection;
    const ref = this.#action.ref ? this.#action.ref(selection) : selection;
    this.#place.value = ref ?? "";
    this.#place.disabled = ref === undefined;
  }

  #drawOptions() {
    const fields = Object.entries(this.#action.fields ?? {});
    this.#options.replaceChildren(...fields.map(([name, field]) => labelled(name, drawInput(name, field))));
    this.aimAt(this.#selection);
  }

  #request() {
    /** @type {Record<string, unknown>} */
    const request = { do: this.#action.do, ref: this.#place.disabled ? undefined : this.#place.value };
    const values = new FormData(this.#place.form ?? undefined);
    for (const [name, field] of Object.entries(this.#action.fields ?? {})) {
      const text = String(values.get(name));
      // Typing nothing over something deletes it.
      if (text || name === "text") request[name] = parsed(text, field);
    }
    return request;
  }
}
