// What the toolbar offers in each application. docs/dev/workbench.md lists the actions of `/api/act`.

/**
 * An option of an action: a kind of input, or the values to choose from. One that is left empty is not sent.
 * @typedef {"text" | "number" | "yes or no" | "list" | string[]} Field
 */

/**
 * `ref` turns the selection into the place that the action takes.
 * @typedef {{label: string, do: string, ref?: (selection: string) => string | undefined,
 *   fields?: Record<string, Field>}} Action
 */

const SIDES = ["start", "end"];
/** @type {Record<string, Field>} */
const FONT = { bold: "yes or no", italic: "yes or no", color: "text" };
/** @type {Record<string, Field>} */
const BOX = { left: "number", top: "number", width: "number", height: "number" };
/** @type {Record<string, Field>} */
const SORT = { by: "number", descending: "yes or no", header: "yes or no" };

/** @type {Action[]} */
const TYPING = [
  { label: "Type", do: "type", fields: { text: "text", at: SIDES } },
  { label: "Enter", do: "enter", fields: { at: SIDES } },
];

/** @param {string} selection */
const paragraphs = (selection) => selection.replace(/:.*|@\d+/gs, "");
/** @param {string} selection */
const sheet = (selection) => selection.replace(/![^!]*$/, "");
/** @param {string} selection */
const slide = (selection) => selection.replace(/\/.*/s, "");
/** @param {string} selection */
const shape = (selection) => selection.replace(/[:@].*/s, "");

/** @type {Record<"Word" | "Excel" | "PowerPoint", Action[]>} */
export const ACTIONS = {
  Word: [
    ...TYPING,
    { label: "Join to the previous paragraph", do: "backspace", ref: paragraphs },
    {
      label: "Format",
      do: "format",
      fields: { ...FONT, alignment: ["left", "center", "right", "justify"], style: "text" },
    },
    { label: "Insert a paragraph", do: "insert", ref: paragraphs, fields: { text: "text", at: SIDES } },
    { label: "Delete paragraphs", do: "delete", ref: paragraphs },
    { label: "Move paragraphs", do: "move", ref: paragraphs, fields: { before: "number" } },
    { label: "Sort paragraphs", do: "sort", ref: paragraphs, fields: { descending: "yes or no" } },
    { label: "Insert a row", do: "insertRow", ref: paragraphs, fields: { cells: "list", at: SIDES } },
    { label: "Delete rows", do: "deleteRow", ref: paragraphs },
    { label: "Sort rows", do: "sortRows", ref: paragraphs, fields: SORT },
    { label: "Comment", do: "comment", fields: { text: "text" } },
    { label: "Reply to a comment", do: "reply", fields: { text: "text" } },
  ],
  Excel: [
    { label: "Type", do: "type", fields: { text: "text" } },
    { label: "Format", do: "format", fields: { ...FONT, fill: "text", numberFormat: "text", width: "number" } },
    { label: "Insert", do: "insert", fields: { shift: ["down", "right"] } },
    { label: "Delete", do: "delete", fields: { shift: ["up", "left"] } },
    { label: "Sort", do: "sort", fields: SORT },
    { label: "Move rows or columns", do: "move", fields: { before: "text" } },
    { label: "Add a sheet", do: "addSheet", ref: () => undefined, fields: { name: "text", before: "number" } },
    { label: "Rename the sheet", do: "rename", ref: sheet, fields: { name: "text" } },
    { label: "Move the sheet", do: "move", ref: sheet, fields: { before: "number" } },
    { label: "Delete the sheet", do: "delete", ref: sheet },
  ],
  PowerPoint: [
    ...TYPING,
    { ...TYPING[0], label: "Type in a table's cell", ref: (selection) => `${shape(selection)}/1,1` },
    { ...TYPING[0], label: "Type in the notes", ref: (selection) => `${slide(selection)}/notes` },
    { label: "Format", do: "format", fields: { ...FONT, size: "number", fill: "text" } },
    { label: "Move or resize the shape", do: "place", ref: shape, fields: BOX },
    { label: "Rename the shape", do: "rename", ref: shape, fields: { name: "text" } },
    { label: "Add a shape", do: "addShape", ref: slide, fields: { text: "text", ...BOX } },
    { label: "Delete the shape", do: "delete", ref: (selection) => (selection.includes("/") ? shape(selection) : "") },
    { label: "Insert a slide", do: "insert", ref: slide, fields: { text: "text", at: SIDES } },
    { label: "Duplicate the slide", do: "duplicate", ref: slide },
    { label: "Move the slide", do: "move", ref: slide, fields: { before: "number" } },
    { label: "Delete the slide", do: "delete", ref: slide },
  ],
};
