// Draws a window onto the active sheet, and the sheets' tabs.
import { element } from "./dom.js";

/**
 * @typedef {{text: string, looks: string[], fill: string, color: string, rows: number, columns: number}} Cell
 * @typedef {{sheets: {name: string, ref: string, active: boolean}[], prefix: string, address: string, formula: string,
 *   columns: {name: string, width: number}[], rows: {number: number, cells: (Cell | null)[]}[]}} View
 */

/**
 * @param {Cell} cell
 * @param {string} address
 */
function drawCell({ text, looks, fill, color, rows, columns }, address) {
  const node = element("td", { className: looks.join(" "), rowSpan: rows, colSpan: columns }, [text]);
  node.dataset.address = address;
  // The file's colours are chosen for white paper, so in either theme they only make sense as a pair.
  if (fill) Object.assign(node.style, { backgroundColor: fill, color: color || "black" });
  return node;
}

/** @param {string} name A column's letter or a row's number. */
function drawHead(name) {
  const head = element("th", {}, [name]);
  head.dataset.address = name;
  return head;
}

/** @param {Event} event */
const addressOf = ({ target }) => (target instanceof HTMLElement ? target.dataset.address : undefined);

/**
 * @param {View} view
 * @param {import("./dom.js").Select} select
 */
export function drawExcel({ sheets, prefix, address, formula, columns, rows }, select) {
  const heads = columns.map(({ name, width }) => {
    const head = drawHead(name);
    head.style.width = `${width}px`;
    return head;
  });
  const lines = rows.map(({ number, cells }) => {
    const drawn = cells.flatMap((cell, index) => (cell ? [drawCell(cell, columns[index].name + number)] : []));
    return element("tr", {}, [drawHead(String(number)), ...drawn]);
  });
  const grid = element("table", {}, [element("tr", {}, [element("th"), ...heads]), ...lines]);

  /** @type {string | undefined} */
  let anchor;
  grid.onmousedown = (event) => {
    anchor = addressOf(event);
  };
  grid.onmouseup = (event) => {
    if (anchor) select(`${prefix}!${anchor}:${addressOf(event) ?? anchor}`);
  };

  const tabs = sheets.map(({ name, ref, active }) =>
    element("button", { ariaCurrent: String(active), onclick: () => select(ref) }, [name]),
  );
  return element("div", { className: "workbook" }, [
    element("div", { className: "formula" }, [element("span", {}, [address]), element("span", {}, [formula])]),
    element("div", { className: "desk grid" }, [grid]),
    element("nav", { ariaLabel: "Sheets" }, tabs),
  ]);
}
