// Undo of new paragraphs, tables, rows and columns that the user has formatted or typed in since.

import { expect, test } from "../support/desk.js";
import * as w from "../support/documents.js";
import { paragraph, run, table } from "../support/documents.js";
import { expectNoNewErrors, part } from "../support/files.js";
import { markup } from "../support/markup.js";

const plain = (...texts) => texts.map((words) => paragraph(run(words))).join("");
const PROSE = plain("Alpha comes first.", "Bravo is second.");
const GRID = table(["Name", "Paid"], ["pear", "no"], ["fig", "yes"]) + plain("End.");
const PICTURE = `<w:r><w:drawing><wp:inline xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"><wp:extent cx="127000" cy="127000"/><wp:docPr id="7" name="Logo"/><a:graphic xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"><a:graphicData uri="urn:logo"/></a:graphic></wp:inline></w:drawing></w:r>`;

const insert = (markdown) => ["insert_doc_content", { markdown, after_paragraph: 1 }];
const inTable = (action, more) => ["edit_doc_table", { table: 1, action, ...more }];
const structure = (action, paragraphs, more) => ["edit_doc_structure", { action, paragraphs, ...more }];
const NEW_TABLE = insert("| Item | Cost |\n|---|---|\n| Tea | 3 |");
const NEW_ROW = inTable("insert_rows", { row: 3, values: [["lime", "soon"]] });
const NEW_COLUMN = inTable("insert_columns", { values: [["Due"], ["May"], ["June"]] });
const format = (ref, looks) => ({ do: "format", ref, ...looks });
const type = (ref, text, at = "end") => ({ do: "type", ref, text, at });
const YELLOW = { fill: "#FFFF00" };

async function opened(open, content, { isTracked = false, mode = "accept", ...more } = {}) {
  const file = await w.document(content, more);
  const desk = await open(file, { mode });
  desk.provider.improvise = () => ({ text: "Noted." });
  await desk.workbench.ask("track", { on: isTracked });
  return { file, desk, xml: async () => w.body(await desk.workbench.file()) };
}

/** Presses a button that must ask, and gives the card. */
async function asking(desk, button, answer, turn) {
  await desk.reverse(button, turn);
  const card = await desk.card();
  expect(card?.canOverwrite).toBe(true);
  await desk.answer(answer);
  expect(await desk.card()).toBeUndefined();
  return card;
}

/** Each is a body, our call, what the user does, what the card names, the XML of that, and whether Redo can set it. */
const FORMATTED = {
  "a paragraph's shading": [PROSE, insert("New."), [format("2", YELLOW)], "shading", "FFFF00"],
  "a paragraph's border": [PROSE, insert("New."), [format("2", { border: "#FF0000" })], "borders", "FF0000"],
  "the alignment of half a paragraph": [
    PROSE,
    insert("Risks are low and costs are high."),
    [{ do: "enter", ref: "2:low ", at: "end" }, format("3", { alignment: "right" })],
    "alignment",
    '"right"',
  ],
  "a table's cell": [PROSE, NEW_TABLE, [format("4", YELLOW)], "shading", "FFFF00"],
  "a table's borders": [PROSE, NEW_TABLE, [format("2-5", { border: "#FF0000" })], "borders", "FF0000"],
  "a table's widths": [PROSE, NEW_TABLE, [format("2", { width: 61 })], "column widths", '"1220"'],
  "a row's shading": [GRID, NEW_ROW, [format("5", YELLOW)], "shading", "FFFF00"],
  "a row's borders": [GRID, NEW_ROW, [format("5", { border: "#FF0000" })], "borders", "FF0000", false],
  "a column's shading": [GRID, NEW_COLUMN, [format("6", YELLOW)], "shading", "FFFF00", false],
  "a column's words": [GRID, NEW_COLUMN, [format("6", { color: "#FF0000" })], "color", "FF0000"],
};

for (const [name, [body, call, actions, named, theirs, isRedone = true]] of Object.entries(FORMATTED)) {
  test(`formatting of new blocks collides: ${name}`, async ({ open }) => {
    for (const answer of ["approve", "overwrite"]) {
      const { desk, xml } = await opened(open, body);
      const before = await markup(desk);
      await w.done(desk, ...call);
      await desk.workbench.act(...actions);
      expect(JSON.stringify(await asking(desk, "Undo", answer))).toContain(named);
      expect((await xml()).includes(theirs)).toBe(answer === "approve");
      if (answer === "approve") continue;
      expect(await markup(desk)).toEqual(before);
      const undone = await desk.receipt();
      const told = JSON.stringify([undone, await desk.press("Redo")]);
      expect((await xml()).includes(theirs)).toBe(isRedone);
      if (isRedone) expect(told).not.toContain("than planned");
      else expect(told).toMatch(/than planned|only as formatted text/);
    }
  });
}

test("a deleted column comes back with its words' formatting, also after a sort", async ({ open }) => {
  const { desk } = await opened(open, GRID);
  await desk.workbench.act(format("4", { italic: true }));
  await w.done(desk, ...inTable("delete_columns", { column: 2 }));
  await desk.workbench.act({ do: "sortRows", ref: "1", by: 1, header: true });
  await w.reverse(desk, "Undo");
  expect(await markup(desk)).toEqual(
    ["Name", "Paid", "fig", "yes", "pear", "⟨i⟩no⟨⟩", "End."].map(expect.stringContaining),
  );
});

test("the user's widths and their other rows do not hold our row back", async ({ open }) => {
  const { desk, xml } = await opened(open, GRID);
  await w.done(desk, ...NEW_ROW);
  await desk.workbench.act(format("1", { width: 61 }), format("3-4", YELLOW));
  await w.reverse(desk, "Undo");
  expect(w.texts(await xml())).toEqual(["Name", "Paid", "pear", "no", "fig", "yes", "End."]);
});

test("a turn that formats its own table, column and section is undone without a card", async ({ open }) => {
  const { desk } = await opened(open, PROSE + plain("End."));
  const before = await markup(desk);
  await w.job(
    desk,
    NEW_TABLE,
    inTable("style", { style: "Plain Table 1", header_rows: 2 }),
    inTable("insert_columns", { values: [["Due"], ["May"]] }),
    ["format_doc", { edits: [{ text: "May", bold: true }] }],
    ["edit_doc_layout", { break_after_paragraph: 8 }],
    ["edit_doc_layout", { section: 1, landscape: true }],
  );
  await w.reverse(desk, "Undo");
  expect(await markup(desk)).toEqual(before);
});

const WITH_PICTURE = paragraph(run("Logo "), PICTURE) + PROSE + plain("End.");

test("a picture's size goes along with a move, and collides with a deletion", async ({ open }) => {
  const { desk, xml } = await opened(open, WITH_PICTURE);
  await w.done(desk, ...structure("move", "1", { after_paragraph: 3 }));
  await desk.workbench.act(format("3", { width: 20 }));
  await w.reverse(desk, "Undo");
  expect(await xml()).toMatch(/cx="254000".*Alpha/s);

  await w.done(desk, ...structure("delete", "1"));
  await w.reverse(desk, "Undo");
  await desk.workbench.act(format("1", { width: 30 }));
  expect(JSON.stringify(await asking(desk, "Redo", "overwrite"))).toContain("pictures");
  await w.reverse(desk, "Undo");
  expect(await xml()).toContain('cx="381000"');
});

test("Approve refuses to delete a picture that was resized meanwhile", async ({ open }) => {
  const { desk } = await opened(open, WITH_PICTURE, { mode: "ask" });
  const { finish } = await desk.propose(...structure("delete", "1"));
  await desk.workbench.act(format("1", { width: 20 }));
  expect((await finish("approve")).calls[0].result).toContain("changed in the meantime");
});

test("deleted rows come back with their notes, pictures, links, comments and shading", async ({ open }) => {
  const rich = GRID.replace(run("pear"), w.commented(1, run("pear")) + w.noted(1)).replace(
    run("no"),
    w.linked("no") + PICTURE,
  );
  const { file, desk, xml } = await opened(open, rich, { notes: ["Ripe."], comments: ["Why?"] });
  await desk.workbench.act(format("3", YELLOW));
  const before = await markup(desk);
  await w.done(desk, ...inTable("delete_rows", { row: 2 }));
  for (const button of ["Undo", "Redo", "Undo"]) await w.reverse(desk, button);
  expect(await markup(desk)).toEqual(before);
  expect(await xml()).toMatch(/FFFF00.*pear.*<w:hyperlink.*<w:drawing/s);
  const saved = await desk.workbench.file();
  expect(w.count(part(saved, "word/footnotes.xml"), "Ripe.")).toBe(1);
  expect(part(saved, "word/comments.xml")).toMatch(/"Ann".*Why\?/s);
  await expectNoNewErrors(file, saved);
});

for (const isTracked of [false, true]) {
  test(`a row that is redone has the note and the comment that it got (tracking ${isTracked})`, async ({ open }) => {
    const { desk } = await opened(open, GRID, { isTracked });
    await w.done(desk, ...NEW_ROW);
    await w.done(desk, "edit_doc_references", { action: "footnote", items: [{ paragraph: 5, text: "Sour." }] });
    await desk.workbench.act({ do: "comment", ref: "6:soon", text: "When?" });
    const worked = await markup(desk);
    expect(JSON.stringify(await asking(desk, "Undo", "overwrite", desk.turnAt(0)))).toContain("When?");
    await desk.press("Redo", desk.turnAt(0));
    expect(await markup(desk)).toEqual(worked);
    expect(part(await desk.workbench.file(), "word/footnotes.xml")).toContain("Sour.");
  });
}

const OURS = "Risks are **low**. Costs are high.";

/** Each is what the user does, what then stays, and what of that is on the card and goes with Undo anyway. */
const TYPED = {
  "a sentence at the end": [[type("2", " Mine too.")], "Mine too."],
  "a sentence at the start": [[type("2", "Mine first. ", "start")], "Mine first."],
  "a sentence between ours": [[type("2:Costs", "Are they? ", "start")], "Are they?"],
  "a sentence after a split": [[{ do: "enter", ref: "2:Costs", at: "start" }, type("3", " Mine.")], "Mine."],
  "a deleted sentence": [[{ do: "type", ref: "2: Costs are high.", text: "" }], undefined],
  "a word within a sentence": [[type("2:Costs are", " very")], "Costs are very high.", "Costs are very high."],
  "a word, and a sentence": [
    [type("2:Costs are", " very"), type("2", " Mine.")],
    "Costs are very high. Mine.",
    "Costs are very high. ",
  ],
  "italics, and a sentence": [
    [type("2", " Mine."), format("2:Costs", { italic: true })],
    "Costs are high. Mine.",
    "Costs are high. ",
  ],
  "a comment, and a sentence": [
    [type("2", " Mine."), { do: "comment", ref: "2:high", text: "Why?" }],
    "Costs are high. Mine.",
    "Costs are high. Mine.",
  ],
  "a comment at the start of a sentence": [
    [type("2", " Mine."), { do: "comment", ref: "2:Mine", text: "Why?" }],
    "Costs are high. Mine.",
    "Costs are high. Mine.",
  ],
};

for (const [nth, [name, [actions, stays, collides]]] of Object.entries(TYPED).entries()) {
  test(`a new paragraph is merged by its sentences: ${name}`, async ({ open }) => {
    const { desk, xml } = await opened(open, PROSE, { isTracked: nth % 2 === 1 && Boolean(stays) });
    const between = async () => w.texts(await xml()).slice(1, -1);
    await w.done(desk, ...insert(`${OURS}\n\nAll of this is ours.`));
    await desk.workbench.act(...actions);
    const worked = await markup(desk);
    if (collides) expect((await asking(desk, "Undo", "approve")).removed.join("")).toBe(collides);
    else await w.reverse(desk, "Undo");
    expect(await between()).toEqual(stays ? [stays] : []);
    await w.reverse(desk, "Redo");
    // Word tracks the formatting of words that it has just tracked as inserted.
    const inserted = (lines) => lines.map((line) => line.replaceAll("+me~me", "+me"));
    expect(inserted(await markup(desk))).toEqual(inserted(worked));
  });

  if (!collides) continue;
  test(`Undo anyway takes only the sentences on its card: ${name}`, async ({ open }) => {
    const { desk, xml } = await opened(open, PROSE);
    await w.done(desk, ...insert(OURS));
    await desk.workbench.act(...actions);
    const worked = await markup(desk);
    await asking(desk, "Undo", "overwrite");
    expect(w.texts(await xml()).slice(1, -1)).toEqual([stays.replace(collides, "")].filter(Boolean));
    await w.reverse(desk, "Redo");
    expect(await markup(desk)).toEqual(worked);
  });
}
