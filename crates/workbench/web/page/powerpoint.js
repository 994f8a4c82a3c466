// Draws the slides one under another. Lengths arrive in points and scale with the slide.
import { drawSpan, element, selectedPoints } from "./dom.js";

/**
 * @typedef {{start: number, end: number, size: number, align: string, level: number, bullet: boolean,
 *   spans: import("./dom.js").Span[]}} Paragraph
 * @typedef {{ref: string, name: string, kind: string, selected: boolean, anchor: string, fill: string | null,
 *   frame: {left: number, top: number, width: number, height: number}, paragraphs: Paragraph[] | null,
 *   rows: {text: string, rows: number, columns: number}[][] | null}} Shape
 * @typedef {{ref: string, selected: boolean, shapes: Shape[], notes: string}} Slide
 * @typedef {{width: number, height: number, slides: Slide[]}} View
 */

/** @param {number} length */
const points = (length) => `calc(${length} * var(--point))`;

/**
 * @param {Paragraph} paragraph
 * @param {string} ref
 */
function drawParagraph({ start, end, size, align, level, bullet, spans }, ref) {
  const node = element("p", { className: bullet && end > start ? "item" : "" }, spans.map(drawSpan));
  Object.assign(node.dataset, { ref, start, end });
  Object.assign(node.style, { fontSize: points(size), textAlign: align });
  node.style.setProperty("--level", String(level));
  return node;
}

/** @param {NonNullable<Shape["rows"]>} rows */
function drawTable(rows) {
  const lines = rows.map((row) => {
    const cells = row.map(({ text, rows, columns }) => element("td", { rowSpan: rows, colSpan: columns }, [text]));
    return element("tr", {}, cells);
  });
  return element("table", {}, lines);
}

/** @param {Shape} shape */
function drawShape({ ref, name, kind, selected, anchor, fill, frame, paragraphs, rows }) {
  const node = element("div", { className: "shape", title: name });
  node.classList.toggle("chosen", selected);
  Object.assign(node.dataset, { shape: ref, kind, anchor });
  for (const [side, length] of Object.entries(frame)) node.style.setProperty(side, points(length));
  if (fill) node.style.setProperty("--fill", fill);
  if (rows) node.append(drawTable(rows));
  else if (paragraphs) node.append(...paragraphs.map((paragraph) => drawParagraph(paragraph, ref)));
  else if (kind !== "Group") node.append(element("small", {}, [name]));
  return node;
}

/**
 * @param {View} view
 * @param {import("./dom.js").Select} select
 */
export function drawPowerPoint({ width, height, slides }, select) {
  const drawn = slides.flatMap(({ ref, selected, shapes, notes }) => {
    const slide = element("section", { className: "slide", ariaLabel: `Slide ${ref}` }, shapes.map(drawShape));
    slide.ariaCurrent = String(selected);
    slide.style.aspectRatio = `${width} / ${height}`;
    slide.style.setProperty("--point", `${100 / width}cqw`);
    slide.onmouseup = ({ target }) => {
      const { start, end } = selectedPoints((text) => text.length) ?? {};
      const shape = target instanceof Element ? target.closest("[data-shape]") : null;
      if (start && end && start.ref === end.ref && start.offset < end.offset)
        select(`${start.ref}@${start.offset}-${end.offset}`);
      else select(shape?.getAttribute("data-shape") ?? ref);
    };
    return notes ? [slide, element("p", { className: "notes" }, [notes])] : [slide];
  });
  return element("div", { className: "desk" }, drawn);
}
