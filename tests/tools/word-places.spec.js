// Undo, Redo, Approve and links find their paragraphs by content, whatever the user has done in between.

import { expect, test } from "../support/desk.js";
import * as w from "../support/documents.js";
import { heading, paragraph, run, table } from "../support/documents.js";
import { part } from "../support/files.js";
import { call, text } from "../support/provider.js";
import { Recording } from "../support/recordings.js";

const blocks = (content) => content.map((it) => (it.startsWith("<w:") ? it : paragraph(it && run(it)))).join("");

async function opened(open, content, { mode = "accept", ...more } = {}) {
  const desk = await open(await w.document(blocks(content), more), { mode });
  desk.provider.improvise = () => text("Noted.");
  return desk;
}

const xml = async (desk) => w.body(await desk.workbench.file());
const texts = async (desk) => w.texts(await xml(desk));

const fix = (old_text, new_text, more) => ["edit_doc_text", { edits: [{ old_text, new_text, ...more }] }];
const insert = (markdown, after_paragraph) => ["insert_doc_content", { markdown, after_paragraph }];
const remove = (paragraphs) => ["edit_doc_structure", { action: "delete", paragraphs }];
const move = (paragraphs, after_paragraph) => ["edit_doc_structure", { action: "move", paragraphs, after_paragraph }];
const inTable = (action, more) => ["edit_doc_table", { table: 1, action, ...more }];

const types = (ref, words, at = "end") => ({ do: "type", ref, text: words, at });
const retypes = (ref, words) => ({ do: "type", ref, text: words });
const adds = (ref, words, at = "end") => ({ do: "insert", ref, text: words, at });
const splits = (ref) => ({ do: "enter", ref, at: "end" });
const joins = (ref) => ({ do: "backspace", ref });
const deletes = (ref) => ({ do: "delete", ref });
const moves = (ref, before) => ({ do: "move", ref, before });
const addsRow = (ref, cells, at = "end") => ({ do: "insertRow", ref, cells, at });

/** Presses Undo, which must ask before it writes, and gives the card. */
async function undoAsking(desk, answer, turn) {
  const before = await xml(desk);
  await desk.reverse("Undo", turn);
  const card = await desk.card();
  expect(card).toBeDefined();
  expect(await xml(desk)).toBe(before);
  await desk.answer(answer);
  expect(await desk.card()).toBeUndefined();
  return card;
}

const FOUR = ["Alpha comes first.", "Bravo is second.", "Charlie is third.", "Delta ends it."];
const [A, B, C, D] = FOUR;
const LONGER = ["Echo is extra.", "Foxtrot too.", "Golf as well.", "Hotel follows.", "India closes."];
const PAID = table(["Name", "Paid"], ["pear", "no"], ["apple", "yes"], ["fig", "no"]);

/** Each is the document, our calls, what the user does then, and the texts after an Undo that must not ask. */
const QUIET = {
  "a sentence typed after a correction stays": [
    ["Sign teh lease."],
    [fix("teh", "the")],
    [types("1", " Today.")],
    ["Sign teh lease. Today."],
  ],
  "a correction is found in a paragraph that was moved and typed in": [
    FOUR,
    [fix("second", "2nd")],
    [types("2", " Truly so."), moves("2", 5)],
    [A, C, D, `${B} Truly so.`],
  ],
  "corrections on both sides of a split go back": [
    ["Start.", "We sign teh lease today. They pay teh rent later.", "End."],
    [fix("teh", "the", { all: true })],
    [splits("2:today. "), adds("2", "Mine, between the halves.")],
    ["Start.", "We sign teh lease today. ", "Mine, between the halves.", "They pay teh rent later.", "End."],
  ],
  "corrections in two joined paragraphs go back": [
    ["Start.", "We sign teh lease", "They pay teh rent", "End."],
    [fix("teh", "the", { all: true })],
    [joins("3")],
    ["Start.", "We sign teh leaseThey pay teh rent", "End."],
  ],
  "a correction in a paragraph joined to a longer one goes back": [
    ["A long opening about the weather and the roads in the north. ", "Pay teh fee.", "End."],
    [fix("teh", "the")],
    [joins("2")],
    ["A long opening about the weather and the roads in the north. Pay teh fee.", "End."],
  ],
  "a bracket typed between new words keeps its space": [
    ["Pay within 30 days."],
    [fix("30", "forty-five calendar")],
    [types("1:forty-five ", "(45) ")],
    ["Pay within 30 (45) days."],
  ],
  "a repeated paragraph is known by its neighbours": [
    [A, "a fee", B, "a fee", C, "a cost"],
    [fix("fee", "cost", { paragraph: 4 })],
    [adds("1", "a cost", "start"), deletes("3")],
    ["a cost", A, B, "a fee", C, "a cost"],
  ],
  "a repeated cell is known by its row, after a sort and a new row": [
    [PAID, "End."],
    [inTable("set_cells", { row: 2, column: 2, values: [["yes"]] })],
    [{ do: "sortRows", ref: "3", by: 1, header: true }, addsRow("5", ["kiwi", "yes"])],
    ["Name", "Paid", "apple", "yes", "fig", "no", "kiwi", "yes", "pear", "no", "End."],
  ],
  "a paragraph typed after an insertion stays": [
    ["One.", "Two."],
    [insert("Risks are low.", 1)],
    [splits("2"), types("3", "Mine.")],
    ["One.", "Mine.", "Two."],
  ],
  "a paragraph typed after an insertion at the end stays": [
    [A],
    [insert("Risks are low.\n\nCosts are high.")],
    [adds("3", "Mine.")],
    [A, "Mine."],
  ],
  "an insertion is taken out where the user moved it": [
    FOUR,
    [insert("Risks are low.\n\nCosts are high.", 1)],
    [moves("3", 6)],
    FOUR,
  ],
  "an insertion leaves the paragraph that it was joined to": [FOUR, [insert("Risks are low.", 1)], [joins("3")], FOUR],
  "an inserted table leaves the user's row": [
    [A, B],
    [insert("Prices:\n\n| Item | Cost |\n|---|---|\n| Tea | 3 |\n| Jam | 4 |", 1)],
    [addsRow("5", ["Mine", "9"])],
    [A, "Mine", "9", B],
  ],
  "inserted rows leave the user's between them": [
    [PAID, "End."],
    [
      inTable("insert_rows", {
        row: 3,
        values: [
          ["lime", "no"],
          ["plum", "no"],
        ],
      }),
    ],
    [addsRow("5", ["mine", "no"]), { do: "deleteRow", ref: "3" }],
    ["Name", "Paid", "mine", "no", "apple", "yes", "fig", "no", "End."],
  ],
  "a deleted paragraph returns between its neighbours": [
    FOUR,
    [remove("3")],
    [adds("1", "Top.\nMore.", "start"), types("4", " Typed.")],
    ["Top.", "More.", A, `${B} Typed.`, C, D],
  ],
  "a deleted paragraph returns after both halves of a split one": [
    FOUR,
    [remove("3")],
    [splits("2:Bravo ")],
    [A, "Bravo ", "is second.", C, D],
  ],
  "a deleted paragraph returns although both neighbours are gone": [
    [...FOUR, "Echo is extra."],
    [remove("3")],
    [deletes("2-3")],
    [A, C, "Echo is extra."],
  ],
  "a deleted paragraph does not follow a neighbour that was moved away": [
    [...FOUR, "Echo is extra.", "Foxtrot too.", "Golf as well."],
    [remove("3")],
    [moves("2", 6)],
    [A, C, D, "Echo is extra.", "Foxtrot too.", B, "Golf as well."],
  ],
  "a deleted paragraph returns to a passage that was reordered and moved": [
    [...FOUR, ...LONGER],
    [remove("3")],
    [moves("3", 2), moves("4-8", 1)],
    [...LONGER, A, D, B, C],
  ],
  "a deleted paragraph returns to a moved passage that has lost its neighbour": [
    [...FOUR, ...LONGER],
    [remove("3")],
    [deletes("2"), moves("3-7", 1)],
    [...LONGER, A, C, D],
  ],
  "a deleted row returns beside its neighbour": [
    [PAID, "End."],
    [inTable("delete_rows", { row: 3 })],
    [addsRow("1", ["mine", "no"]), { do: "deleteRow", ref: "7" }],
    ["Name", "Paid", "mine", "no", "pear", "no", "apple", "yes", "End."],
  ],
  "an empty row returns among others, beside a row of the user's": [
    [table(["Name", "Paid"], ["", ""], ["", ""], ["", ""]), "End."],
    [inTable("delete_rows", { row: 3 })],
    [addsRow("1", ["mine", "no"])],
    ["Name", "Paid", "mine", "no", "", "", "", "", "", "", "End."],
  ],
  "a deleted word returns to a paragraph that was mostly retyped": [
    [A, "Part 2 draft", B],
    [fix("Part ", "")],
    [retypes("2:draft", "final version")],
    [A, "Part 2 final version", B],
  ],
  "blank paragraphs return among others": [
    [A, "", "", "", B, "", "", C],
    [["collapse_blank_paragraphs", {}]],
    [splits("1"), splits("4")],
    [A, "", "", "", "", B, "", "", "", C],
  ],
  "a paragraph deleted below a table returns below its new last row": [
    [table(["Name"], ["pear"]), C, D],
    [remove("3")],
    [addsRow("2", ["mine"])],
    ["Name", "pear", "mine", C, D],
  ],
  "a moved table takes along its new row and what was typed in it": [
    [A, table(["Name"], ["pear"]), C, D],
    [move("2-3", 4)],
    [addsRow("4", ["mine"]), types("3", " typed")],
    [A, "Name typed", "pear", "mine", C, D],
  ],
  "words without spaces are followed through a split": [
    ["我们今天开会。他们明天休息。", "其他内容在这里。"],
    [fix("明天", "后天")],
    [splits("1:开会。"), types("2", "我的话。")],
    ["我们今天开会。", "他们明天休息。我的话。", "其他内容在这里。"],
  ],
  "a deleted column returns to the right rows": [
    [PAID, "End."],
    [inTable("delete_columns", { column: 2 })],
    [addsRow("1", ["mine"]), { do: "deleteRow", ref: "4" }],
    ["Name", "Paid", "mine", "", "pear", "no", "fig", "no", "End."],
  ],
  "a move takes along what was typed in it": [
    [...FOUR, "Echo is extra."],
    [move("1-2", 4)],
    [types("3", " Typed."), adds("3", "Mine.")],
    [`${A} Typed.`, "Mine.", B, C, D, "Echo is extra."],
  ],
  "the calls of a turn that build on each other go back": [
    FOUR,
    [insert("Risks are lwo.", 1), fix("lwo", "low"), move("2", 4), fix("Risks", "Costs"), remove("2")],
    [adds("1", "Top.", "start")],
    ["Top.", ...FOUR],
  ],
};

for (const [name, [content, calls, actions, expected]] of Object.entries(QUIET)) {
  test(name, async ({ open }) => {
    const desk = await opened(open, content);
    await w.job(desk, ...calls);
    await desk.workbench.act(...actions);
    const theirs = await texts(desk);
    await desk.press("Undo");
    expect(await texts(desk)).toEqual(expected);
    await desk.press("Redo");
    expect(await texts(desk)).toEqual(theirs);
    await desk.press("Undo");
    expect(await texts(desk)).toEqual(expected);
  });
}

for (const [name, actions, changed] of [
  ["a sentence added", [types("7", " Mine.")], ["Clause 7 has teh word. It ends here. Mine."]],
  ["a split", [splits("7:word. ")], ["Clause 7 has teh word. ", "It ends here."]],
]) {
  test(`40 corrections go back after ${name}`, async ({ open }) => {
    const clauses = Array.from({ length: 40 }, (_, nth) => `Clause ${nth + 1} has teh word. It ends here.`);
    const desk = await opened(open, clauses);
    await w.done(desk, ...fix("teh", "the", { all: true }));
    await desk.workbench.act(...actions);
    await w.reverse(desk, "Undo");
    expect(await texts(desk)).toEqual(clauses.toSpliced(6, 1, ...changed));
  });
}

test("a deleted paragraph's correction is not made in a similar one beside it", async ({ open }) => {
  const desk = await opened(open, [A, "Clause 7 has teh word.", "Clause 8 has the word.", D]);
  await w.done(desk, ...fix("teh", "the"));
  await desk.workbench.act(types("3", " Mine."), deletes("2"));
  await desk.reverse("Undo");
  if (await desk.card()) await desk.answer("approve");
  await desk.card();
  expect(await texts(desk)).toEqual([A, "Clause 8 has the word. Mine.", D]);
});

for (const [name, content, use, action] of [
  ["repeated", [A, "a fee", "a cost", D], fix("fee", "cost"), deletes("2")],
  ["empty", [A, "", "", D], fix("", "x", { paragraph: 2 }), deletes("2")],
]) {
  test(`${name} paragraphs are never guessed`, async ({ open }) => {
    const desk = await opened(open, content);
    await w.done(desk, ...use);
    await desk.workbench.act(action);
    const theirs = await xml(desk);
    const turn = await desk.reverse("Undo");
    if (await desk.card()) await desk.answer("approve");
    await desk.card();
    expect(await xml(desk)).toBe(theirs);
    expect((await desk.receipt(turn)).lines[0].status).not.toBe("undone.");
  });
}

for (const [name, content, use, actions, ours] of [
  [
    "a paragraph that was moved and joined to another",
    [...FOUR, ...LONGER],
    insert("Ours stands here.", 1),
    [moves("2", 10), joins("9")],
    "Ours stands here.",
  ],
  [
    "a comment whose paragraph has moved, with a twin in its place",
    [A, B, "Part 4", C, D],
    ["edit_doc_comments", { edits: [{ action: "add", paragraph: 3, quote: "4", text: "Ours" }] }],
    [adds("3", "Part 4", "start"), moves("4", 1)],
    "commentReference",
  ],
]) {
  test(`${name} is not said to be undone while it is there`, async ({ open }) => {
    const desk = await opened(open, content);
    await w.done(desk, ...use);
    await desk.workbench.act(...actions);
    const turn = await desk.reverse("Undo");
    await desk.card();
    const isUndone = (await desk.receipt(turn)).lines[0].status === "undone.";
    expect(isUndone).toBe(!(await xml(desk)).includes(ours));
  });
}

test("the user's paragraphs keep their styles around an inserted section", async ({ open }) => {
  const desk = await opened(open, [heading("Start"), A, B]);
  await w.done(desk, ...insert("# Risks\n\nRisks are low.\n\nCosts are high.", 2));
  await desk.workbench.act(adds("4", "Mine."), { do: "format", ref: "5", style: "Heading 2" }, adds("6", "Too."));
  const theirs = await w.read(desk);
  await desk.press("Undo", desk.turnAt(0));
  expect(await texts(desk)).toEqual(["Start", A, "Mine.", "Too.", B]);
  expect(await xml(desk)).toMatch(/<w:pStyle w:val="Heading2"\/><\/w:pPr><w:r><w:t[^>]*>Mine\./);
  await desk.press("Redo", desk.turnAt(0));
  expect(await w.read(desk)).toBe(theirs);
});

for (const [answer, expected] of [
  ["approve", [A, "Risks are really low.", B]],
  ["overwrite", [A, B]],
]) {
  test(`an inserted paragraph that was typed in collides (${answer})`, async ({ open }) => {
    const desk = await opened(open, [A, B]);
    await w.done(desk, ...insert("# Risks\n\nRisks are low.\n\n- One point", 1));
    await desk.workbench.act(types("3:are", " really"), { do: "format", ref: "3:really", bold: true });
    const theirs = await w.read(desk);
    const card = await undoAsking(desk, answer, desk.turnAt(0));
    expect(card.removed.join("").trim()).toBe("Risks are really low.");
    expect(await texts(desk)).toEqual(expected);
    await desk.press("Redo", desk.turnAt(0));
    expect(await w.read(desk)).toBe(theirs);
  });
}

test("formatting that the user gave an inserted paragraph collides", async ({ open }) => {
  const desk = await opened(open, [A, B]);
  await w.done(desk, ...insert("Risks are low.", 1));
  await desk.workbench.act({ do: "format", ref: "2:low", italic: true });
  await undoAsking(desk, "approve");
  expect(await texts(desk)).toEqual([A, "Risks are low.", B]);
});

test("a tracked deletion is found where it is struck out", async ({ open }) => {
  const desk = await opened(open, [...FOUR, "Echo is extra."]);
  await desk.workbench.ask("track", { on: true });
  await w.done(desk, ...remove("3"));
  await desk.workbench.ask("track", { on: false });
  await desk.workbench.act(adds("2", "Mine."), deletes("5"));
  await desk.press("Undo");
  expect(await texts(desk)).toEqual([A, B, "Mine.", C, "Echo is extra."]);
  expect(await xml(desk)).not.toContain("<w:del ");
});

test("a row of ours that was typed in stays, and the others go", async ({ open }) => {
  const desk = await opened(open, [PAID, D]);
  await w.done(desk, ...inTable("insert_rows", { count: 2 }));
  await desk.workbench.act(types("9", "mine"));
  await undoAsking(desk, "approve");
  expect((await texts(desk)).slice(6)).toEqual(["fig", "no", "mine", "", D]);
});

test("a move past paragraphs that are gone needs no undoing", async ({ open }) => {
  const desk = await opened(open, FOUR);
  await w.done(desk, ...move("1", 3));
  await desk.workbench.act(types("3", " Typed."), deletes("1-2"));
  await desk.press("Undo");
  expect(await texts(desk)).toEqual([`${A} Typed.`, D]);
});

test("a reply to a comment in moved text goes along", async ({ open }) => {
  const desk = await opened(open, [paragraph(w.commented(1, run(A))), B, C, D], { comments: ["Why?"] });
  await w.done(desk, ...move("1", 3));
  await desk.workbench.act({ do: "reply", ref: "3", text: "Because." });
  await desk.press("Undo");
  expect(await texts(desk)).toEqual(FOUR);
  expect(w.count(part(await desk.workbench.file(), "word/comments.xml"), "Because.")).toBe(1);
});

test("the user's formatting collides although a later call of the turn rewrote the paragraph", async ({ open }) => {
  const desk = await opened(open, [A, B]);
  await w.job(desk, insert("Risks are lwo.", 1), fix("lwo", "low"));
  await desk.workbench.act({ do: "format", ref: "2:Risks", italic: true });
  await undoAsking(desk, "overwrite");
  expect(await texts(desk)).toEqual([A, B]);
});

test("a new paragraph that was both reworded and moved is not called undone", async ({ open }) => {
  const desk = await opened(open, [...FOUR, ...Array.from({ length: 12 }, (_, nth) => `Clause ${nth}.`)]);
  await w.done(desk, ...insert("Risks remain low", 1));
  await desk.workbench.act(retypes("2:Risks", "Our costs"), moves("2", 16));
  const worked = await texts(desk);
  const pressed = await desk.reverse("Undo");
  expect(await desk.card()).toBeUndefined();
  expect((await desk.receipt(pressed)).alert).toContain("not for certain");
  expect(await texts(desk)).toEqual(worked);
});

test("Redo does not format the paragraph that has taken the place of ours", async ({ open }) => {
  const desk = await opened(open, FOUR);
  await w.done(desk, "format_doc", { edits: [{ paragraphs: "2", style: "Heading 1" }] });
  await desk.press("Undo");
  await desk.workbench.act(deletes("2"), adds("1", "Something of my own"));
  const worked = await xml(desk);
  const pressed = await desk.reverse("Redo");
  expect(await desk.card()).toBeUndefined();
  expect((await desk.receipt(pressed)).alert).toContain("cannot be found");
  expect(await xml(desk)).toBe(worked);
});

test("a word that both changed collides alone, and Redo brings the user's back", async ({ open }) => {
  const desk = await opened(open, ["Pay teh fee within 30 days."]);
  await w.done(desk, ...fix("teh fee within 30", "the fee within 45"));
  await desk.workbench.act(retypes("1:45", "sixty"));
  const card = await undoAsking(desk, "overwrite");
  expect([card.removed, card.added]).toEqual([["sixty"], ["30"]]);
  expect(await texts(desk)).toEqual(["Pay teh fee within 30 days."]);
  await desk.press("Redo");
  expect(await texts(desk)).toEqual(["Pay the fee within sixty days."]);
});

test("a place is followed through a later turn that rewrote every paragraph", async ({ open }) => {
  const desk = await opened(open, FOUR);
  await w.done(desk, ...remove("2"));
  const edits = [A, C, D].map((old_text, nth) => ({ old_text, new_text: ["Eins", "Drei", "Vier"][nth] }));
  await w.job(desk, ["edit_doc_text", { edits }], insert("Null", 0));
  await desk.press("Undo", desk.turnAt(0));
  expect(await texts(desk)).toEqual(["Null", "Eins", B, "Drei", "Vier"]);
});

test("a table is found after another has come above it", async ({ open }) => {
  const desk = await opened(open, [A, B, PAID, "End."]);
  await w.done(desk, ...inTable("insert_columns", { values: [["Due"], ["1"], ["2"], ["3"]] }));
  await w.done(desk, ...insert("| a | b | c |\n|---|---|---|\n| d | e | f |", 1));
  await desk.press("Undo", desk.turnAt(0));
  expect((await texts(desk)).filter(Boolean).join()).toBe(
    `${A},a,b,c,d,e,f,${B},Name,Paid,pear,no,apple,yes,fig,no,End.`,
  );
});

test("a section is found after another has come above it", async ({ open }) => {
  const desk = await opened(open, FOUR);
  await w.done(desk, "edit_doc_layout", { break_after_paragraph: 2 });
  await w.done(desk, "edit_doc_layout", { section: 2, landscape: true });
  await w.done(desk, "edit_doc_layout", { break_after_paragraph: 1 });
  expect(w.count(await xml(desk), 'w:orient="landscape"')).toBe(1);
  await desk.press("Undo", desk.turnAt(1));
  expect(w.count(await xml(desk), 'w:orient="landscape"')).toBe(0);
});

test("a note is found after another has come above it", async ({ open }) => {
  const desk = await opened(open, [A, paragraph(run(B), w.noted(1))], { notes: ["See teh annex"] });
  await w.done(desk, ...fix("teh", "the"));
  await w.done(desk, "edit_doc_references", { action: "footnote", items: [{ paragraph: 1, text: "See the index" }] });
  await desk.press("Undo", desk.turnAt(0));
  const notes = w.texts(part(await desk.workbench.file(), "word/footnotes.xml")).map((it) => it.trim());
  expect(notes.filter(Boolean).sort()).toEqual(["See teh annex", "See the index"]);
});

test("a journal of format 1 writes nothing where its place has moved", async ({ open, provider }) => {
  const recording = new Recording(1, "word", "tracked");
  const desk = await recording.resume(open, provider, { profile: recording.read("expected").profile });
  await desk.workbench.ask("track", { on: false });
  await desk.workbench.act(deletes("26"), deletes("25"), deletes("24"));
  const theirs = await xml(desk);
  const { notices } = await desk.turn("undo", []);
  expect(notices).toEqual([expect.stringContaining("After paragraph 35 cannot be found")]);
  expect(await xml(desk)).toBe(theirs);
});

/** Each is a call, what the user does while its card is open, and the texts after Approve, unless it is refused. */
const APPROVALS = {
  "an edit of a moved paragraph": [fix("second", "2nd"), [moves("2", 4)], [A, C, "Bravo is 2nd.", D]],
  "an insertion after a paragraph that was typed in": [
    insert("New.", 2),
    [adds("1", "Top.", "start"), types("3", " More.")],
    ["Top.", A, `${B} More.`, "New.", C, D],
  ],
  "a deletion": [remove("3"), [deletes("1")], [B, D]],
  "a move": [move("1", 3), [adds("2", "Mine.")], [B, "Mine.", C, A, D]],
  "a deletion around a new paragraph": [remove("2-3"), [adds("2", "Mine.")]],
  "a deletion of a paragraph that was formatted": [remove("2"), [{ do: "format", ref: "2:Bravo", bold: true }]],
  "a move past paragraphs that are gone": [move("1", 3), [deletes("2-3")]],
  "an insertion whose neighbours are gone": [insert("New.", 2), [deletes("2-3")]],
};

for (const [name, [use, actions, expected]] of Object.entries(APPROVALS)) {
  test(`Approve ${expected ? "finds" : "refuses"} ${name}`, async ({ open }) => {
    const desk = await opened(open, FOUR, { mode: "ask" });
    const { finish } = await desk.propose(...use);
    await desk.workbench.act(...actions);
    const theirs = await texts(desk);
    const [{ status, result }] = (await finish("approve")).calls;
    expect(status === "done", result).toBe(Boolean(expected));
    expect(await texts(desk)).toEqual(expected ?? theirs);
  });
}

test("Approve refuses to delete a column that has got a comment", async ({ open }) => {
  const desk = await opened(open, [PAID, A], { mode: "ask" });
  const { finish } = await desk.propose(...inTable("delete_columns", { column: 2 }));
  await desk.workbench.act({ do: "comment", ref: "2:Paid", text: "Since when?" });
  const theirs = await xml(desk);
  expect((await finish("approve")).calls[0].result).toContain("changed in the meantime");
  expect(await xml(desk)).toBe(theirs);
});

test("links and labels follow their paragraphs", async ({ open }) => {
  const desk = await opened(open, FOUR);
  await desk.turn("Go on", [call(...fix("second", "2nd")), text("Done. See paragraph 3 too.")]);
  await desk.workbench.act(adds("1", "One.\nTwo.", "start"));
  const selected = async () => (await desk.workbench.stats()).selection;
  await desk.follow(desk.turnAt(0), "Paragraph 2");
  await expect.poll(selected).toBe("4");
  await desk.follow(desk.turnAt(0), "paragraph 3");
  await expect.poll(selected).toBe("5");
  expect((await desk.press("Undo")).lines[0].places).toEqual(["Paragraph 4"]);
});

test("a link to a paragraph that is gone says so, and selects no other", async ({ open }) => {
  const desk = await opened(open, FOUR);
  await w.done(desk, ...fix("second", "2nd"));
  await desk.workbench.act(deletes("2"));
  const { selection } = await desk.workbench.stats();
  await desk.follow(desk.turnAt(0), "Paragraph 2");
  await expect.poll(async () => (await desk.receipt()).alert).toContain("Paragraph 2 is no longer there");
  expect((await desk.workbench.stats()).selection).toBe(selection);
});

/** Each is the document, two calls of one reply, and whether the second may go on. */
const REPLIES = {
  "a paragraph below a deletion": [FOUR, remove("1"), remove("3"), false],
  "a paragraph above a deletion": [FOUR, remove("3"), remove("1"), true],
  "a paragraph below a move": [FOUR, move("1", 3), fix("ends", "closes", { paragraph: 4 }), true],
  "a paragraph that was rewritten": [FOUR, fix(B, "Zwei"), remove("2"), true],
  "words after an insertion": [FOUR, insert("New.", 0), fix("third", "3rd"), true],
  "a row below a deleted one": [
    [PAID, A],
    inTable("delete_rows", { row: 2 }),
    inTable("delete_rows", { row: 3 }),
    false,
  ],
  "a column after a new one": [
    [PAID, A],
    inTable("insert_columns", { column: 1 }),
    inTable("set_cells", { row: 2, column: 2, values: [["yes"]] }),
    false,
  ],
  "a table below a new one": [
    [A, B, PAID, C],
    insert("| a |\n|---|\n| b |", 1),
    inTable("delete_rows", { row: 2 }),
    false,
  ],
};

for (const [name, [content, first, second, goesOn]] of Object.entries(REPLIES)) {
  test(`a reply's second call ${goesOn ? "finds" : "is refused for"} ${name}`, async ({ open }) => {
    const desk = await opened(open, content);
    const calls = await desk.useAll([first, second]);
    expect(
      calls.map((it) => it.status === "done"),
      calls[1].result,
    ).toEqual([true, goesOn]);
    if (!goesOn) expect(calls[1].result).toContain("has changed since an earlier call of this reply");
  });
}

test("a number that the user has shifted since the model looked is refused", async ({ open }) => {
  const desk = await opened(open, FOUR, { mode: "ask" });
  desk.provider.script(call(...fix("first", "1st")), call(...remove("3")), text("Done."));
  const turn = await desk.say("Go on");
  await desk.card();
  await desk.workbench.act(adds("1", "Mine."));
  await desk.answer("reject");
  await desk.finish(turn, "approve");
  expect((await desk.read(turn)).calls[1].result).toContain("What was paragraph 3 is paragraph 4 now.");
  expect(await texts(desk)).toEqual([A, "Mine.", B, C, D]);
});
