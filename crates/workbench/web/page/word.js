// Draws a document as one sheet of paper.
import { drawSpan, element, selectedPoints } from "./dom.js";

/**
 * @typedef {{number: number, length: number, style: string, align: string | null, listLevel: number | null,
 *   spans: import("./dom.js").Span[]}} Paragraph
 * @typedef {{rows: {span: number, blocks: Block[]}[][]}} Table
 * @typedef {Paragraph | Table} Block
 */

/**
 * @param {Block} block
 * @returns {HTMLElement}
 */
function drawBlock(block) {
  if ("rows" in block) {
    const rows = block.rows.map((row) => {
      const cells = row.map(({ span, blocks }) => element("td", { colSpan: span }, blocks.map(drawBlock)));
      return element("tr", {}, cells);
    });
    return element("table", {}, rows);
  }
  const node = element("p", {}, block.spans.map(drawSpan));
  Object.assign(node.dataset, { ref: block.number, start: 0, end: block.length, style: block.style });
  node.style.textAlign = block.align ?? "";
  if (block.listLevel !== null) {
    node.className = "item";
    node.style.setProperty("--level", String(block.listLevel));
  }
  return node;
}

/**
 * @param {{blocks: Block[]}} view
 * @param {import("./dom.js").Select} select
 */
export function drawWord({ blocks }, select) {
  const onmouseup = () => {
    const points = selectedPoints((text) => [...text].length);
    if (points) select(`${points.start.ref}@${points.start.offset}-${points.end.ref}@${points.end.offset}`);
  };
  return element("div", { className: "desk", onmouseup }, [
    element("article", { className: "paper" }, blocks.map(drawBlock)),
  ]);
}
