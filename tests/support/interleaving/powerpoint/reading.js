// The workbench's view of a deck, as the things and the facts of a world. A text is a list of words, in which `BREAK`
// parts the paragraphs.

export const BREAK = "¶";
export const LOOKS = ["bold", "italic"];
export const SIDES = ["left", "top", "width", "height"];

/** A word has the looks of its first letter. */
function wordsOf(paragraphs) {
  return paragraphs.flatMap(({ spans }, at) => {
    const looks = spans.flatMap((span) => Array(span.text.length).fill(span.looks));
    const whole = spans.map((span) => span.text).join("");
    const words = [...whole.matchAll(/\S+/g)].map(({ 0: text, index }) => ({
      facts: { text, ...Object.fromEntries(LOOKS.map((look) => [look, looks[index].includes(look) || undefined])) },
    }));
    return at === 0 ? words : [{ facts: { text: BREAK } }, ...words];
  });
}

function shapeOf({ name, kind, fill, frame, paragraphs, rows }) {
  // A table's size follows from its lines.
  const sides = (rows ? SIDES.slice(0, 2) : SIDES).map((side) => [side, frame && Math.round(frame[side])]);
  const facts = { name, kind, fill, ...Object.fromEntries(sides) };
  if (!rows) return { facts, lists: { words: wordsOf(paragraphs ?? []) } };
  const cells = rows.map((row) => row.map((cell) => cell.text));
  const hasMerges = rows.flat().some((cell) => cell.rows > 1 || cell.columns > 1);
  if (hasMerges) return { facts: { ...facts, merged: JSON.stringify(cells) } };
  const line = () => ({ facts: { exists: true } });
  return { facts, lists: { rows: cells.map(line), columns: cells[0].map(line) }, cells };
}

/** A tree, each of whose nodes has `facts`, `lists` of nodes and, if it is a table, `cells`. */
export function slideOf({ shapes, notes }) {
  const paragraphs = notes.split(/[\n\r]/).map((text) => ({ spans: [{ text, looks: [] }] }));
  return { facts: { exists: true }, lists: { shapes: shapes.map(shapeOf), notes: wordsOf(paragraphs) } };
}

/** Gives a node this id, and those in it the ids that `idAt(list, index)` says. The result is what `adding` takes. */
export function thingOf(node, id, idAt) {
  const thing = { id, facts: [], lists: [] };
  const visit = ({ facts, lists = {}, cells = [] }, own) => {
    for (const [property, value] of Object.entries(facts))
      if (value !== undefined && value !== null) thing.facts.push([`${own} ${property}`, value]);
    const ids = {};
    for (const [name, nodes] of Object.entries(lists)) {
      ids[name] = nodes.map((_, at) => idAt(`${own}.${name}`, at));
      thing.lists.push([`${own}.${name}`, ids[name]]);
      for (const [at, inner] of nodes.entries()) visit(inner, ids[name][at]);
    }
    for (const [row, texts] of cells.entries())
      for (const [column, text] of texts.entries())
        if (text) thing.facts.push([`${ids.rows[row]} ${ids.columns[column]} value`, text]);
  };
  visit(node, id);
  return thing;
}
