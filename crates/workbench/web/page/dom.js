// What the three views share.

/** @typedef {(ref: string) => void} Select */
/** @typedef {{offset: number, text: string, looks: string[]}} Span */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, children = []) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children) node.append(child);
  return node;
}

/**
 * Draws text so that `pointAt` can count its way back from it.
 * @param {Span} span
 */
export function drawSpan({ offset, text, looks }) {
  const node = element("span", { className: looks.join(" ") }, [text]);
  node.dataset.offset = String(offset);
  return node;
}

/**
 * The paragraph that one end of the browser's selection is in, by its `data-ref`, and the offset of that end.
 * @param {Node} node
 * @param {number} index
 * @param {(text: string) => number} count The length of some text in the application's units.
 */
function pointAt(node, index, count) {
  const holder = node instanceof HTMLElement ? node : node.parentElement;
  const paragraph = holder?.closest("[data-ref]");
  if (!holder || !(paragraph instanceof HTMLElement)) return undefined;
  const { ref, start, end } = paragraph.dataset;
  if (holder === node) return { ref, offset: Number(index === 0 ? start : end) };
  return { ref, offset: Number(holder.dataset.offset) + count((node.textContent ?? "").slice(0, index)) };
}

/**
 * Both ends of the browser's selection, if they are in drawn paragraphs.
 * @param {(text: string) => number} count
 */
export function selectedPoints(count) {
  const selection = getSelection();
  if (!selection?.rangeCount) return undefined;
  const range = selection.getRangeAt(0);
  const start = pointAt(range.startContainer, range.startOffset, count);
  const end = pointAt(range.endContainer, range.endOffset, count);
  return start && end && { start, end };
}
