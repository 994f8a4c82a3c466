// Undo of tracked edits, which leaves no tracked change of ours and all of everybody else's. ROUNDS=20 runs for longer.

import { expect, test } from "../support/desk.js";
import * as w from "../support/documents.js";
import { deleted, inserted, paragraph, properties, run, US } from "../support/documents.js";
import { corpus, expectNoNewErrors } from "../support/files.js";
import { markup } from "../support/markup.js";
import { seeded } from "../support/workbooks.js";

let ids = 9000;
const by = (author) => `w:id="${ids++}" w:author="${author}" w:date="2025-01-01T00:00:00Z"`;
const ending = (kind, author) => properties(`<w:rPr><w:${kind} ${by(author)}/></w:rPr>`);
const deletedParagraph = (words, author) => paragraph(ending("del", author), deleted(words, author));
const insertedParagraph = (words, author) => paragraph(ending("ins", author), inserted(words, author));
const reformatted = (words, author) => run(words, `<w:i/><w:rPrChange ${by(author)}><w:rPr/></w:rPrChange>`);
const plain = (...texts) => texts.map((words) => paragraph(run(words))).join("");
const GRID = w.table(["a1", "a2"], ["b1", "b2"], ["c1", "c2"], ["d1", "d2"]) + plain("End.");

const moved = (kind, words) =>
  `<w:${kind}RangeStart ${by("Ann")} w:name="move"/><w:${kind} ${by("Ann")}>${run(words)}</w:${kind}><w:${kind}RangeEnd w:id="${ids - 2}"/>`;
const MOVE =
  paragraph(run("Pay "), moved("moveTo", "it "), run("now.")) + paragraph(moved("moveFrom", "it "), run("End."));

const replace = (old_text, new_text) => ["edit_doc_text", { edits: [{ old_text, new_text }] }];
const format = (rule) => ["format_doc", { edits: [rule] }];
const remove = (paragraphs) => ["edit_doc_structure", { action: "delete", paragraphs }];
const move = (paragraphs, after_paragraph) => ["edit_doc_structure", { action: "move", paragraphs, after_paragraph }];
const insert = (markdown, after_paragraph) => ["insert_doc_content", { markdown, after_paragraph }];
const inTable = (input) => ["edit_doc_table", { table: 1, ...input }];
const fill = (value) => ["fill_doc_controls", { values: [{ control: "name", value }] }];
const type = (ref, text, at) => ({ do: "type", ref, text, at });
const OFF = { on: false };

/** Each has a body, the calls of a turn, and perhaps what the user does `first`, and `then` with the lines `left`. */
const CASES = {
  "an insertion and a move": {
    body: plain("One.", "Two.", "Three.", "Four."),
    calls: [insert("New.", 2), move("4", 1)],
  },
  "a move of the last paragraph": { body: plain("One.", "Two.", "Three."), calls: [move("3", 0), move("2", 3)] },
  "words over another author's insertion, beside a note": {
    body: paragraph(run("Pay "), inserted("in full"), w.noted(1), run(" now.")),
    calls: [replace("full now", "part today")],
  },
  "words beside the user's own deletion and a note": {
    body: paragraph(run("Pay"), w.noted(1), run(" it"), deleted(" all", US), w.noted(2), run(" now.")),
    calls: [replace(" it", "")],
  },
  "the user's own insertion, beside a note": {
    body: paragraph(run("Within "), deleted("30", US), inserted("45", US), w.noted(1), run(" days.")),
    calls: [replace("45", "60")],
  },
  "the same words three times": {
    body: plain("A big fee."),
    calls: [replace("big", "small"), replace("small fee", "low cost"), replace("A low", "No")],
  },
  "deletions of paragraphs beside those of two authors": {
    body:
      plain("One.", "Two.") +
      deletedParagraph("Ann's.", "Ann") +
      plain("Three.", "Four.") +
      deletedParagraph("Bob's.", "Bob") +
      plain("End."),
    calls: [remove("2,5")],
  },
  "a deletion between the user's own": {
    body: deletedParagraph("Old.", US) + plain("One.") + deletedParagraph("Older.", US) + plain("End."),
    calls: [remove("2")],
  },
  "a deletion of paragraphs with everybody's changes": {
    body:
      plain("One.") +
      paragraph(run("A"), inserted(" b"), deleted(" c", US), inserted(" d", US)) +
      insertedParagraph("Mine.", US) +
      insertedParagraph("Ann's.", "Ann") +
      plain("End."),
    calls: [remove("2-4")],
  },
  "a deletion of a paragraph whose end is the user's own insertion": {
    body: plain("One.") + paragraph(ending("ins", US), run("Split ")) + plain("here."),
    calls: [remove("2")],
  },
  "a heading after another author's last paragraph": {
    body: plain("One.") + insertedParagraph("Ann's.", "Ann"),
    calls: [insert("# Title", 2)],
  },
  "blocks at the end, formatted and deleted in part": {
    body: plain("One.", "Two."),
    calls: [format({ paragraphs: "2", alignment: "center" }), insert("# Title\n\n- a\n- b", 2), remove("2")],
  },
  "formatting over another author's": {
    body: paragraph(run("Pay "), reformatted("the fee", "Ann"), run(" now.")),
    calls: [format({ paragraphs: "1", bold: true })],
  },
  "formatting beside and over the user's own": {
    body: paragraph(run("Pay "), reformatted("the fee", US), run(" now.")),
    calls: [format({ text: "fee now", bold: true })],
  },
  "a style beside the user's own": {
    body: plain("One.", "Two.", "End."),
    first: [{ do: "format", ref: "1", alignment: "right" }],
    calls: [format({ paragraphs: "2", style: "Heading 2" })],
  },
  "rows beside the user's own deleted row": {
    body: GRID,
    first: [{ do: "deleteRow", ref: "3" }],
    calls: [inTable({ action: "delete_rows", row: 3 })],
  },
  "a row that is changed, one that is inserted, and their deletion": {
    body: GRID,
    calls: [
      replace("b1", "x"),
      inTable({ action: "insert_rows", row: 3, values: [["n1", "n2"]] }),
      inTable({ action: "delete_rows", row: 3 }),
      inTable({ action: "delete_rows", row: 2 }),
    ],
  },
  "a table's settings and its cells' formatting": {
    body: GRID,
    calls: [inTable({ action: "style", header_rows: 1 }), format({ paragraphs: "1-2", bold: true })],
  },
  "formatting in a cell that the user has shaded": {
    body: GRID,
    first: [{ do: "format", ref: "1", fill: "#FFFF00" }],
    calls: [format({ text: "a1", bold: true, color: "#FF0000" })],
  },
  "formatting beside the user's own on deleted words": {
    body: paragraph(run("Pay "), reformatted("it ", US), run("now.")),
    first: [type("1:it ", "")],
    calls: [format({ text: "now", bold: true })],
  },
  "formatting of words beside a move": { body: MOVE, profile: "365-mac", calls: [format({ text: "now", bold: true })] },
  "formatting of a paragraph with a move": {
    body: MOVE,
    profile: "365-mac",
    calls: [format({ paragraphs: "1", alignment: "center" })],
  },
  "the page, and a header twice": {
    body: plain("One."),
    calls: [
      ["edit_doc_layout", { margins: [36] }],
      ["edit_doc_layout", { header: "A" }],
      ["edit_doc_layout", { header: "B" }],
    ],
  },
  "a control with another author's words": {
    body: paragraph(w.control("name", "", run("Acme") + inserted(" Ltd"))),
    calls: [fill("Other"), fill("Third")],
  },
  "notes that come and go": {
    body: paragraph(run("Pay"), deleted(" it", US), w.noted(1), run(" now.")),
    calls: [
      ["edit_doc_references", { action: "remove_note", items: [{ paragraph: 1, words: "footnote 1" }] }],
      ["edit_doc_references", { action: "footnote", items: [{ paragraph: 1, text: "New." }] }],
    ],
  },
  "words that became a field": {
    body: plain("Figure 3: Sales", "End."),
    calls: [["edit_doc_references", { action: "caption", items: [{ paragraph: 1 }] }]],
  },
  "words, and the user's tracked typing and deleting beside them": {
    body: plain("Sign teh lease now."),
    calls: [replace("teh", "the")],
    later: [type("1:Sign ", ""), type("1", " Today.", "end")],
    left: ["[-me Sign ]teh lease now.[+me  Today.]"],
  },
  "words, and the user's untracked typing before them": {
    body: plain("Sign teh lease."),
    calls: [replace("teh", "the")],
    later: [OFF, type("1:the", "all ", "start")],
    left: ["Sign all teh lease."],
  },
  "words, and the user's tracked typing before them": {
    body: plain("Sign this old lease."),
    calls: [replace("this old lease.", "it")],
    later: [type("1:it", "all ", "start")],
    left: ["Sign [+me all ]this old lease."],
  },
  "a deletion, and the user's deletion of the next paragraph": {
    body: plain("One.", "Two.", "Three.", "End."),
    calls: [remove("2")],
    later: [{ do: "delete", ref: "3" }],
    left: ["One.", "Two.", "[-me Three.][-me ¶]", "End."],
  },
  "a deletion with another author's in it, and the user's move of its neighbour": {
    body: plain("One.", "Two.") + paragraph(run("Three"), deleted(" more"), run(".")) + plain("Four.", "End."),
    calls: [remove("3")],
    later: [OFF, { do: "move", ref: "2", before: 5 }],
    left: ["One.", "Three[-Ann  more].", "Four.", "Two.", "End."],
  },
  "an insertion, and the user's tracked paragraph after it": {
    body: plain("One.", "Two."),
    calls: [insert("Risks are low.", 1)],
    later: [type("2", "\nMine.", "end")],
    left: ["One.", "[+me Mine.][+me ¶]", "Two."],
  },
  "an insertion, and the user's untracked paragraph after it": {
    body: plain("One.", "Two."),
    calls: [insert("Risks are low.", 1)],
    later: [OFF, type("2", "\nMine.", "end")],
    left: ["One.", "Mine.", "Two."],
  },
  "an insertion at the end, and the user's untracked paragraph after it": {
    body: plain("One."),
    calls: [insert("Risks are low.", 1)],
    later: [OFF, type("2", "\nMine.", "end")],
    left: ["One.", "Mine."],
  },
  "bold, and the user's tracked italics": {
    body: plain("Pay the fee now."),
    calls: [format({ text: "the fee", bold: true })],
    later: [{ do: "format", ref: "1:fee now", italic: true }],
    left: ["Pay the [~me ⟨i⟩fee now⟨⟩]."],
  },
  "bold, and the user's untracked italics": {
    body: plain("Pay the fee now."),
    calls: [format({ text: "the fee", bold: true })],
    later: [OFF, { do: "format", ref: "1:fee", italic: true }],
    left: ["Pay the ⟨i⟩fee⟨⟩ now."],
  },
  "bold, and the user's tracked typing in it": {
    body: plain("Pay the fee now."),
    calls: [format({ text: "the fee", bold: true })],
    later: [type("1:the ", "late ", "end")],
    left: ["Pay the [+me late ]fee now."],
  },
  "words, and the user's tracked typing between them": {
    body: plain("Pay within 30 days of it."),
    calls: [replace("within 30 days", "within forty-five calendar days")],
    later: [type("1:forty-five", " (45)", "end")],
    left: ["Pay within 30[+me  (45)] days of it."],
  },
};

async function opened(open, content, profile) {
  const notes = Array(w.count(content, "footnoteReference")).fill("Net.");
  const file = await w.document(content, { notes, header: "Draft" });
  const desk = await open(file, { profile, mode: "accept" });
  desk.provider.improvise = () => ({ text: "Noted." });
  await desk.workbench.ask("track", { on: true });
  const state = async () => [...(await markup(desk)), ...(await markup(desk, "header1"))];
  return { file, desk, state };
}

for (const [nth, [name, { body, profile, calls, first = [], later = [], left }]] of Object.entries(CASES).entries()) {
  test(`a tracked edit is undone without a trace: ${name}`, async ({ open }) => {
    const { file, desk, state } = await opened(open, body, profile ?? ["365-windows", "365-mac"][nth % 2]);
    await desk.workbench.act(...first);
    const before = await state();
    await w.job(desk, ...calls);
    for (const action of later) await (action === OFF ? desk.workbench.ask("track", OFF) : desk.workbench.act(action));
    const after = await state();
    const expected = left ? [...left, "Draft"] : before;
    await w.reverse(desk, "Undo");
    expect(await state()).toEqual(expected);
    await w.reverse(desk, "Redo");
    if (!left) expect(await state()).toEqual(after);
    await w.reverse(desk, "Undo");
    expect(await state()).toEqual(expected);
    await expectNoNewErrors(file, await desk.workbench.file());
  });
}

const TERM = "Pay within 30 working days of delivery.";
const rejected = (line) => line.replace(/\[\+me [^\]]*\]/g, "").replace(/\[-me ([^\]]*)\]/g, "$1");
const accepted = (line) => line.replace(/\[-me [^\]]*\]/g, "").replace(/\[\+me ([^\]]*)\]/g, "$1");

/** Each has our edit, and the words after which the user types, with the original's words that theirs then follow. */
const TYPED_AROUND = {
  "one word replaced by two": [
    ["within 30 working", "within forty-five calendar working"],
    { within: "within", "forty-five": "30", calendar: "30" },
  ],
  "two words replaced by three": [
    ["30 working", "forty-five whole calendar"],
    { within: "within", "forty-five": "working", whole: "working", calendar: "working" },
  ],
  "two words replaced by one": [["30 working", "ten"], { within: "within", ten: "working" }],
  "inserted words": [["30 working", "30 whole calendar working"], { 30: "30", whole: "30", calendar: "30" }],
  "words inserted at the end": [
    ["of delivery", "of delivery being made"],
    { delivery: "delivery", being: "delivery", made: "delivery" },
  ],
  "deleted words": [["within 30 working days", "within days"], { Pay: "Pay", within: "within", days: "days" }],
};

for (const [name, [[old_text, new_text], places]] of Object.entries(TYPED_AROUND)) {
  test(`a tracked undo keeps the original's spaces where the user types around ${name}`, async ({ open }) => {
    const typings = Object.entries(places).flatMap(([ours, original]) =>
      [
        [ours, " (45)"],
        [ours, " (45) "],
        [`${ours} `, "(45) "],
        [`${ours} `, " (45) "],
      ]
        .filter(([after]) => TERM.replace(old_text, new_text).includes(after))
        .map(([after, words]) => ({ after, words, original })),
    );
    const { desk, state } = await opened(open, plain(...typings.map((_, nth) => `${nth}. ${TERM}`)));
    await w.job(desk, [
      "edit_doc_text",
      { edits: typings.map((_, nth) => ({ old_text, new_text, paragraph: nth + 1 })) },
    ]);
    await desk.workbench.act(...typings.map(({ after, words }, nth) => type(`${nth + 1}:${after}`, words, "end")));
    const worked = await state();
    await w.reverse(desk, "Undo");
    const lines = await state();
    for (const [nth, { words, original }] of typings.entries()) {
      const about = `${worked[nth]} became ${lines[nth]}`;
      expect.soft(rejected(lines[nth]), about).toBe(`${nth}. ${TERM}`);
      expect.soft(lines[nth], about).not.toContain("[-me");
      // Two spaces of the user's leave one too many, on either side of their words.
      const text =
        words === " (45) " ? accepted(lines[nth]).replace("  ", " ").replace(" .", ".") : accepted(lines[nth]);
      expect.soft(text, about).toBe(`${nth}. ${TERM.replace(original, `${original} (45)`)}`);
    }
  });
}

test("the user's formatting of our tracked words comes back with them", async ({ open }) => {
  const { desk, state } = await opened(open, plain("A big fee."));
  await w.job(desk, replace("big", "small"));
  await desk.workbench.act({ do: "format", ref: "1:small", italic: true });
  const worked = await state();
  await w.reverse(desk, "Undo");
  expect((await state())[0]).toBe("A big fee.");
  await w.reverse(desk, "Redo");
  expect(await state()).toEqual(worked);
});

test("the user's tracked formatting that no add-in could make again is not rejected with ours", async ({ open }) => {
  const capitals = run("Acme ", `<w:smallCaps/><w:rPrChange ${by(US)}><w:rPr/></w:rPrChange>`);
  const { desk, state } = await opened(open, paragraph(capitals, run("pays.")));
  await w.job(desk, format({ text: "pays", bold: true }));
  await w.reverse(desk, "Undo");
  expect((await state())[0]).toBe("[~me ⟨smallCaps⟩Acme ⟨⟩]pays.");
});

for (const [name, body, promise] of [
  ["alone", plain("One.", "Two.", "End."), /^$/],
  ["beside an insertion", insertedParagraph("One.", "Ann") + plain("Two.", "End."), /^$/],
  ["of reformatted words", plain("One.") + paragraph(reformatted("Two.", "Ann")) + plain("End."), /^$/],
  ["beside a deletion", deletedParagraph("One.", US) + plain("Two.", "End."), /today's date/],
  ["of an insertion", plain("One.") + insertedParagraph("Two.", US) + plain("End."), /if .* your own, .* a copy/],
]) {
  test(`a tracked deletion promises what its undo does: ${name}`, async ({ open }) => {
    const { desk } = await opened(open, body);
    const xml = async () => w.body(await desk.workbench.file());
    const before = await xml();
    await w.done(desk, ...remove("2"));
    const promised = await w.promised(desk);
    expect(promised).toMatch(promise);
    await w.reverse(desk, "Undo");
    if (!promised) expect(await xml()).toBe(before);
  });
}

test("a tracked edit that has been accepted is undone without a new tracked change", async ({ open }) => {
  const { desk, state } = await opened(open, plain("A big fee.", "Two.", "End."));
  const before = await state();
  await w.job(desk, replace("big", "small"), format({ text: "fee", bold: true }), remove("2"), insert("New.", 0));
  await w.done(desk, "resolve_doc_changes", { action: "accept", all: true });
  await desk.press("Undo", desk.turnAt(0));
  expect(await state()).toEqual(before);
});

test("a move of part of a table of contents is refused before anything is written", async ({ open }) => {
  const desk = await open(corpus("TableOfContents.docx"), { mode: "accept" });
  await desk.workbench.ask("track", { on: true });
  const before = await markup(desk);
  const { result } = await desk.use(...move("2", 4));
  expect(result).toContain("only part of a field");
  expect(await markup(desk)).toEqual(before);
});

test("so is a tracked move of a content control", async ({ open }) => {
  const { desk } = await opened(open, paragraph(w.control("name", "", run("Acme"))) + plain("One.", "End."));
  expect((await desk.use(...move("1", 2))).result).toContain("A tracked move cannot take a content control along");
});

/** Paragraphs of words that are all different, with the tracked changes of two authors. */
function reviewed(below) {
  const pick = (choices) => choices[below(choices.length)];
  const author = () => pick(["Ann", US]);
  let words = 0;
  const word = () => `w${String(words++).padStart(2, "0")} `;
  const stretch = () =>
    pick([
      run,
      run,
      run,
      (it) => inserted(it, author()),
      (it) => deleted(it, author()),
      (it) => reformatted(it, author()),
    ])(word());
  const mixed = () => paragraph(run(word()), stretch(), stretch(), stretch());
  const block = () =>
    pick([
      mixed,
      mixed,
      mixed,
      () => plain(word()),
      () => deletedParagraph(word(), author()),
      () => insertedParagraph(word(), author()),
    ])();
  return Array.from({ length: 6 }, block).join("") + plain(word());
}

function randomCall(texts, below) {
  const worded = [...texts.keys()].filter((index) => /\w/.test(texts[index]));
  const index = worded[below(worded.length)];
  const [paragraphs, words] = [`${index + 1}`, texts[index].match(/\w+ ?/g)];
  const some = words
    .slice(below(words.length))
    .slice(0, 1 + below(2))
    .join("");
  const calls = [
    [
      "edit_doc_text",
      { edits: [{ old_text: some, new_text: ["", `n${below(1000)} `][below(2)], paragraph: index + 1 }] },
    ],
    format({ paragraphs, text: some, bold: true }),
    format({ paragraphs, alignment: "center" }),
    format({ paragraphs, style: "Heading 2" }),
    remove(paragraphs),
    insert([`p${below(1000)}`, `# h${below(1000)}\n\nq${below(1000)}`][below(2)], index + 1),
    move(paragraphs, below(texts.length + 1)),
  ];
  return calls[below(calls.length)];
}

for (let round = 0; round < 4 * Number(process.env.ROUNDS ?? 1); round++) {
  test(`random tracked edits among everybody's changes are undone one by one (round ${round})`, async ({ open }) => {
    const below = seeded(97 + round * 7919);
    const { desk, state } = await opened(open, reviewed(below), ["365-windows", "365-mac", "web"][round % 3]);
    const made = [];
    for (let turn = 0; turn < 5; turn++) {
      const [before, call] = [await state(), randomCall(w.texts(w.body(await desk.workbench.file())), below)];
      // A paragraph's formatting that touches the user's own on deleted words leaves an empty change, as the manual says.
      if (call[0] === "format_doc" && !call[1].edits[0].text && /-\w+~me/.test(before.join())) break;
      const { status, result } = await desk.use(...call);
      const about = `${JSON.stringify(call)} in\n${before.join("\n")}`;
      expect(result, about).not.toMatch(/Word (also|left|wrote|did not record)|than planned/);
      if (status === "done") made.unshift({ turn, before, about });
      else expect(result, about).toMatch(/there already|A tracked move|would change nothing|matches/);
    }
    expect(made.length).toBeGreaterThan(0);
    for (const { turn, before, about } of made) {
      await test.step(about, () => desk.press("Undo", desk.turnAt(turn)));
      expect(await state(), about).toEqual(before);
    }
  });
}
