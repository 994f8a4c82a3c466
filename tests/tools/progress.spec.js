// What the progress bar says while a long write, its undo and its redo are on their way.

import { deck, table, title } from "../support/decks.js";
import { expect, test } from "../support/desk.js";
import { document, paragraph, run } from "../support/documents.js";
import { workbook } from "../support/workbooks.js";

const times = (length, make) => Array.from({ length }, (_, index) => make(index + 1));
const LONG = "y".repeat(30_000);

/** Each has a file, a call of several batches, what marks such a batch, and what the bar says at each of them. */
const JOBS = {
  "words in Word": {
    file: () => document(times(501, (nth) => paragraph(run(`Teh ${nth}`))).join("")),
    use: ["edit_doc_text", { edits: [{ old_text: "Teh", new_text: "The", all: true }] }],
    write: /"InsertText"/,
    shown: ["Writing: 0 of 501", "Writing: 500 of 501"],
  },
  "cells in Excel": {
    file: () => workbook({ Data: times(80, (nth) => [`${nth}${LONG}`]) }),
    use: ["write_range", { range: "A1:A80", values: [[LONG]], fill: true }],
    write: /"ActionType":4,"Name":"(Formulas|Values)"/,
    shown: ["Writing cells: 0 of 80", expect.stringMatching(/^Writing cells: [1-7]\d of 80$/)],
  },
  "cells in PowerPoint": {
    file: () => {
      const rows = times(21, (row) => times(10, (column) => `old ${row}.${column}`));
      return deck([{ shapes: [table(4, [0, 0, 700, 500], rows)] }]);
    },
    use: ["edit_slide_text", { edits: [{ slide: 1, old_text: "old", new_text: "new", all: true }] }],
    write: /"ActionType":4,"Name":"Text"/,
    shown: ["Changing slides: 0 of 210", "Changing slides: 200 of 210"],
  },
  "slides that PowerPoint imports": {
    file: () => deck(["One", "Two"].map((name) => ({ shapes: [title(name)] }))),
    use: ["edit_slide_text", { edits: [1, 2].map((slide) => ({ slide, shape_id: "notes", paragraphs: ["Said"] })) }],
    write: /InsertSlidesFromBase64/i,
    shown: ["Importing slides: 0 of 2", "Importing slides: 1 of 2"],
  },
};

for (const [name, { file, use, write, shown }] of Object.entries(JOBS))
  test(`a write, an undo and a redo of many ${name} show how far they are`, async ({ open }) => {
    const desk = await open(await file(), { mode: "accept" });
    const seen = [];
    await desk.intercept(async (body) => void (write.test(body) && seen.push(await desk.progress())));
    for (const work of [() => desk.use(...use), () => desk.press("Undo"), () => desk.press("Redo")]) {
      await work();
      expect([seen.splice(0), await desk.progress()]).toEqual([shown, undefined]);
    }
  });
