// Undo of formatting, settings, notes and comments, after the user has worked on.

import { expect, test } from "../support/desk.js";
import * as w from "../support/documents.js";
import { commented, paragraph, properties, run } from "../support/documents.js";
import { altered, part } from "../support/files.js";
import { markup } from "../support/markup.js";

const FEE = paragraph(run("Pay the fee now.")) + paragraph(run("End."));
const format = (rule) => ["format_doc", { edits: [rule] }];
const comment = (edit) => ["edit_doc_comments", { edits: [edit] }];
const references = (action, ...items) => ["edit_doc_references", { action, items }];
const BOLD = format({ text: "the fee", bold: true });
const type = (ref, text, at) => ({ do: "type", ref, text, at });

async function opened(open, content, options) {
  const desk = await open(await w.document(content, options), { mode: "accept" });
  desk.provider.improvise = () => ({ text: "Noted." });
  return desk;
}

const comments = async (desk) => w.texts(part(await desk.workbench.file(), "word/comments.xml"));

/** Presses Undo, which must ask, and gives all that its card says. */
async function undoAndAnswer(desk, answer, turn) {
  await desk.reverse("Undo", turn);
  const card = await desk.card();
  expect(card?.canOverwrite).toBe(true);
  await desk.answer(answer);
  expect(await desk.card()).toBeUndefined();
  return JSON.stringify(card);
}

/** Each is a call, what the user does then, the first lines after Undo, and perhaps another body. */
const CASES = {
  "typing at the end": [BOLD, [type("1", " Today.", "end")], ["Pay the fee now. Today."]],
  "typing before": [BOLD, [type("1", "Please: ", "start")], ["Please: Pay the fee now."]],
  "typing within the words": [BOLD, [type("1:the ", "late ", "end")], ["Pay the late fee now."]],
  "a split within the words": [BOLD, [{ do: "enter", ref: "1:the ", at: "end" }], ["Pay the ", "fee now."]],
  "a join": [BOLD, [{ do: "backspace", ref: "2" }], ["Pay the fee now.End."]],
  "italics on the same words": [BOLD, [{ do: "format", ref: "1:the fee", italic: true }], ["Pay ⟨i⟩the fee⟨⟩ now."]],
  "bold on other words": [BOLD, [{ do: "format", ref: "1:Pay", bold: true }], ["⟨b⟩Pay⟨⟩ the fee now."]],
  "a color under our size": [
    format({ paragraphs: "1", size: 14 }),
    [{ do: "format", ref: "1:fee", color: "#FF0000" }],
    ["Pay the ⟨color=FF0000⟩fee⟨⟩ now."],
  ],
  "an alignment beside our spacing": [
    format({ paragraphs: "1", space_after: 20 }),
    [{ do: "format", ref: "1", alignment: "center" }],
    ["⟨jc=center⟩ Pay the fee now."],
  ],
  "an alignment and words in our heading": [
    format({ paragraphs: "1", style: "Heading 2" }),
    [{ do: "format", ref: "1", alignment: "right" }, type("1", " Or else.", "end")],
    ["⟨jc=right⟩ Pay the fee now. Or else."],
  ],
  "words in our list, whose typed markers come back": [
    ["edit_doc_list", { action: "numbers", paragraphs: "1-2" }],
    [type("1", " Today.", "end"), { do: "format", ref: "2:Sign", bold: true }],
    ["1. Pay the fee. Today.", "2. ⟨b⟩Sign⟨⟩ the lease."],
    paragraph(run("1. Pay the fee.")) + paragraph(run("2. Sign the lease.")) + paragraph(run("End.")),
  ],
  "typing beside words that come back with their formatting": [
    ["edit_doc_text", { edits: [{ old_text: "Pay the fee", new_text: "Leave" }] }],
    [type("1", " Today.", "end"), { do: "format", ref: "1:now", italic: true }],
    ["Pay ⟨b⟩the⟨⟩ ⟨smallCaps⟩fee⟨⟩ ⟨i⟩now⟨⟩. Today."],
    paragraph(run("Pay "), run("the", "<w:b/>"), run(" "), run("fee", "<w:smallCaps/>"), run(" now.")),
  ],
  "typing before our footnote": [
    references("footnote", { paragraph: 1, words: "fee", text: "Net." }),
    [type("1", "Please: ", "start")],
    ["Please: Pay the fee now."],
  ],
  "typing before a footnote that we removed": [
    references("remove_note", { paragraph: 1, words: "footnote 1" }),
    [type("1", "A fee? ", "start")],
    ["A fee? Pay the fee^ now."],
    paragraph(run("Pay the fee"), w.noted(1), run(" now.")),
  ],
  "typing around our cross-reference": [
    references("cross_reference", { paragraph: 2, words: "Costs", target: 1 }),
    [type("2", "Now: ", "start"), type("2:above", " too", "end")],
    ["⟨Heading1⟩ Costs", "Now: See Costs above too."],
    w.heading("Costs") + paragraph(run("See Costs above.")),
  ],
  "typing in a control that we filled": [
    ["fill_doc_controls", { values: [{ control: "name", value: "Zenith of London" }] }],
    [type("1:of", " old", "end")],
    ["Acme of old London"],
    paragraph(w.control("name", "", run("Acme of London"))),
  ],
};

for (const [name, [call, actions, expected, body = FEE]] of Object.entries(CASES)) {
  test(`undo keeps the user's work, and asks nothing: ${name}`, async ({ open }) => {
    const desk = await opened(open, body, { notes: body.includes("footnoteReference") ? ["Net."] : [] });
    await w.done(desk, ...call);
    await desk.workbench.act(...actions);
    const worked = await markup(desk);
    await w.reverse(desk, "Undo");
    expect((await markup(desk)).slice(0, expected.length)).toEqual(expected);
    expect(w.body(await desk.workbench.file())).not.toMatch(/<w:(fldChar|fldSimple|bookmarkStart)/);
    await w.reverse(desk, "Redo");
    expect(await markup(desk)).toEqual(worked);
  });
}

for (const [answer, expected] of [
  ["approve", "Pay the ⟨color=FF0000⟩fee⟨⟩ now."],
  ["overwrite", "Pay the fee now."],
]) {
  test(`a color that both changed is all that the card shows, and Redo brings all back (${answer})`, async ({
    open,
  }) => {
    const desk = await opened(open, FEE);
    await w.done(desk, ...format({ text: "the fee", bold: true, color: "#0000FF" }));
    await desk.workbench.act({ do: "format", ref: "1:fee", color: "#FF0000" });
    const worked = await markup(desk);
    const card = await undoAndAnswer(desk, answer);
    expect(card).toContain("color #FF0000");
    expect(card).not.toMatch(/bold|#0000FF/);
    expect((await markup(desk))[0]).toBe(expected);
    await w.reverse(desk, "Redo");
    expect(await markup(desk)).toEqual(worked);
  });
}

test("a turn that sets the same things twice is undone without a card", async ({ open }) => {
  const desk = await opened(open, FEE + w.table(["a"], ["b"], ["c"]) + paragraph());
  const before = w.body(await desk.workbench.file());
  const twice = (call) => [call(1), call(2)];
  await w.job(
    desk,
    ...twice((nth) => format({ text: "fee", size: 14 + nth })),
    ...twice((nth) => format({ define: "Mine", size: 14 + nth })),
    ...twice((nth) => ["edit_doc_layout", { margins: [30 + nth] }]),
    ...twice((nth) => ["edit_doc_table", { table: 1, action: "style", header_rows: nth }]),
    comment({ action: "add", quote: "fee", text: "Why?" }),
    comment({ action: "reply", comment: 1, text: "So." }),
  );
  await w.reverse(desk, "Undo");
  expect(w.body(await desk.workbench.file()).replaceAll("<w:trPr/>", "")).toBe(before);
  expect(part(await desk.workbench.file(), "word/styles.xml")).not.toContain("Mine");
});

test("of a page, a style and a table, only the settings of the undone turn go back", async ({ open }) => {
  const desk = await opened(open, w.heading("Costs") + w.table(["a"], ["b"]) + paragraph());
  const inTable = (input) => ["edit_doc_table", { table: 1, action: "style", ...input }];
  await w.job(
    desk,
    ["edit_doc_layout", { margins: [36] }],
    format({ define: "Heading 1", size: 30 }),
    inTable({ header_rows: 1 }),
  );
  await w.job(
    desk,
    ["edit_doc_layout", { paper: "letter" }],
    format({ define: "Heading 1", italic: true }),
    inTable({ style: "Plain Table 1" }),
  );
  await desk.press("Undo", desk.turnAt(0));
  const bytes = await desk.workbench.file();
  expect(w.body(bytes)).toMatch(/"PlainTable1".*w:w="12240".*w:top="1440"/s);
  expect(w.body(bytes)).not.toContain("tblHeader");
  const [style] = part(bytes, "word/styles.xml").match(/w:styleId="Heading1".*?<\/w:style>/s);
  expect([style.includes("<w:i/>"), style.includes('w:val="60"')]).toEqual([true, false]);
});

test("a new style stays once the user has applied it", async ({ open }) => {
  const desk = await opened(open, FEE);
  await w.done(desk, "format_doc", {
    edits: [
      { define: "Mine", italic: true },
      { paragraphs: "1", style: "Mine" },
    ],
  });
  await desk.workbench.act({ do: "format", ref: "2", style: "Mine" });
  const receipt = await desk.press("Undo");
  expect(await markup(desk)).toEqual(["Pay the fee now.", "⟨Mine⟩ End."]);
  expect(JSON.stringify(receipt)).toContain("The style “Mine” stays");
});

test("what the user types into our column is not deleted unasked", async ({ open }) => {
  const desk = await opened(open, w.table(["a"], ["b"]) + paragraph());
  await w.done(desk, "edit_doc_table", { table: 1, action: "insert_columns", values: [["x"], [""]] });
  await desk.workbench.act(type("4", "mine", "end"));
  expect(await undoAndAnswer(desk, "overwrite")).toContain("mine");
  expect(await markup(desk)).toEqual(["a", "b", ""]);
  await w.reverse(desk, "Redo");
  expect(await markup(desk)).toEqual(["a", "x", "b", "mine", ""]);
});

test("a note of ours that has been reworded is not deleted unasked", async ({ open }) => {
  const desk = await opened(open, FEE);
  await w.done(desk, ...references("footnote", { paragraph: 1, words: "fee", text: "Net." }));
  await w.edit(desk, "Net", "Gross", { part: "footnotes" });
  expect(await undoAndAnswer(desk, "approve", desk.turnAt(0))).toContain("Gross.");
  expect((await markup(desk))[0]).toBe("Pay the fee^ now.");
});

test("the user's reply keeps our comment, and comes back with it", async ({ open }) => {
  const desk = await opened(open, FEE);
  await w.done(desk, ...comment({ action: "add", quote: "fee", text: "Why?" }));
  await desk.workbench.act({ do: "reply", ref: "1", text: "Because." });
  expect(await undoAndAnswer(desk, "overwrite")).toContain("Because.");
  expect(await comments(desk)).toEqual([]);
  await w.reverse(desk, "Redo");
  expect(await comments(desk)).toEqual(["Why?", "Because."]);
});

test("words of ours that the user has put a comment on are not deleted unasked", async ({ open }) => {
  const desk = await opened(open, FEE);
  await w.edit(desk, "the fee now", "the late fee today");
  await desk.workbench.act({ do: "comment", ref: "1:late", text: "Is it?" });
  expect(await undoAndAnswer(desk, "approve")).toContain("late");
  expect((await markup(desk))[0]).toBe("Pay the «late» fee now.");
});

test("the user's formatting comes back when Office fails in the middle of an undo", async ({ open }) => {
  const desk = await opened(open, FEE);
  await w.done(desk, ...format({ text: "fee", color: "#C00000" }));
  await desk.workbench.act({ do: "format", ref: "1:fee", italic: true });
  let hasFailed = false;
  await desk.intercept(async (batch) => {
    if (hasFailed || !batch.includes('"Name":"Italic"')) return;
    hasFailed = true;
    await desk.workbench.ask("faults", { fail_write: { after: 0, times: 2 } });
  });
  await desk.reverse("Undo");
  expect(await desk.card()).toBeUndefined();
  expect(hasFailed).toBe(true);
  expect(w.body(await desk.workbench.file())).toMatch(/<w:i\/>(?:(?!<w:t[ >]).)*<w:t[^>]*>fee</);
});

test("a redo whose formatting Office refuses is not called done, and the next one finishes it", async ({ open }) => {
  const desk = await opened(open, FEE);
  await w.edit(desk, "the fee", "the late fee");
  await desk.workbench.act({ do: "format", ref: "1:late", italic: true });
  const worked = await markup(desk);
  await w.reverse(desk, "Undo");
  await desk.intercept(async (batch) => {
    if (batch.includes('"Name":"Italic"')) await desk.workbench.ask("faults", { fail_write: { after: 0, times: 2 } });
  });
  expect((await desk.press("Redo")).lines[0].status).toMatch(/part/);
  await desk.intercept(undefined);
  expect((await desk.press("Redo")).lines[0].status).toBe("done.");
  expect(await markup(desk)).toEqual(worked);
});

test("our reply goes, and the user's after it is not touched", async ({ open }) => {
  const desk = await opened(open, paragraph(commented(1, run("fee"))), { comments: ["Why?"] });
  await w.done(desk, ...comment({ action: "reply", comment: 1, text: "Ours." }));
  await desk.workbench.act({ do: "reply", ref: "1", text: "Mine." });
  const last = async () =>
    part(await desk.workbench.file(), "word/comments.xml")
      .match(/<w:comment .*?<\/w:comment>/gs)
      .at(-1);
  const mine = await last();
  await w.reverse(desk, "Undo");
  expect([await comments(desk), await last()]).toEqual([["Why?", "Mine."], mine]);
});

const [START, END] = commented(1, "|").split("|");
const SECOND_FEE = paragraph(run("The fee is due. Late: the "), commented(1, run("fee")), run(" doubles."));
const SEVERAL =
  paragraph(run("One fee. "), START, run("One fee.")) +
  paragraph(run("Two.")) +
  paragraph(run("Three"), END, run(" more."));
const LONG = `${"Long words, ".repeat(40)}and no more`;

for (const [name, body, actions, expected] of [
  ["the second of two", SECOND_FEE, [], ["The fee is due. Late: the «fee» doubles."]],
  ["after typing", SECOND_FEE, [type("1", "A fee! ", "start")], ["A fee! The fee is due. Late: the «fee» doubles."]],
  [
    "after a split",
    SECOND_FEE,
    [{ do: "enter", ref: "1:due. ", at: "end" }],
    ["The fee is due. ", "Late: the «fee» doubles."],
  ],
  ["several paragraphs", SEVERAL, [], ["One fee. «One fee.", "Two.", "Three» more."]],
  [
    "several paragraphs, after typing",
    SEVERAL,
    [type("1", "So: ", "start"), { do: "insert", ref: "2", at: "end", text: "Mine." }],
    ["So: One fee. «One fee.", "Two.", "Mine.", "Three» more."],
  ],
  ["a long passage", paragraph(run("A "), commented(1, run(LONG)), run(".")), [], [`A «${LONG}».`]],
]) {
  test(`a deleted comment comes back on its own words: ${name}`, async ({ open }) => {
    const desk = await opened(open, body, { comments: ["Why?"] });
    await w.done(desk, ...comment({ action: "delete", comment: 1 }));
    await desk.workbench.act(...actions);
    await w.reverse(desk, "Undo");
    expect(await markup(desk)).toEqual(expected);
    await w.reverse(desk, "Redo");
    await w.reverse(desk, "Undo");
    expect(await markup(desk)).toEqual(expected);
  });
}

const THEME_COLOR = '<w:color w:val="4472C4" w:themeColor="accent1"/>';
const SHADING = '<w:shd w:val="clear" w:color="auto" w:fill="FFFF00"/>';

/** Each is the formatting of a run and of its paragraph, a rule, and what undo loses without tracking. */
const LOSSES = [
  [THEME_COLOR, "", { color: "#FF0000" }, "theme or automatic color"],
  ['<w:color w:val="auto"/>', "", { color: "#FF0000" }, "theme or automatic color"],
  [THEME_COLOR, "", { bold: true }, ""],
  [THEME_COLOR, "", { size: 20 }, "size"],
  ['<w:color w:val="00FF00"/>', "", { color: "#FF0000" }, ""],
  [
    '<w:rFonts w:asciiTheme="majorHAnsi" w:hAnsiTheme="majorHAnsi"/>',
    "",
    { font: "Arial" },
    "theme or non-Latin fonts",
  ],
  ['<w:rFonts w:ascii="Georgia" w:hAnsi="Georgia" w:cs="Arial"/>', "", { font: "Arial" }, ""],
  [SHADING, "", { reset: true }, "shading"],
  [SHADING, "", { highlight: "green" }, ""],
  ['<w:highlight w:val="darkCyan"/>', "", { highlight: "none" }, ""],
  ['<w:highlight w:val="white"/>', "", { highlight: "yellow" }, "white highlight"],
  ['<w:u w:val="double"/>', "", { underline: false }, "special underline"],
  ["", '<w:spacing w:line="300" w:lineRule="exact"/>', { line_spacing: 2 }, "special spacing"],
  ["", '<w:spacing w:before="100" w:beforeAutospacing="1"/>', { space_before: 9 }, "special spacing"],
  ["", SHADING, { style: "Heading 2" }, "shading"],
];

for (const on of [false, true]) {
  test(`formatting comes back exactly, or the card and the undo name the loss (tracking ${on})`, async ({ open }) => {
    const body = LOSSES.map(([font, own]) => paragraph(properties(own), run("Words", font)) + paragraph(run("-")));
    const desk = await opened(open, body.join(""));
    await desk.workbench.ask("track", { on });
    const before = await markup(desk);
    for (const [nth, [, , rule, untrackedLoss]] of LOSSES.entries()) {
      const [loss, about] = [on ? "" : untrackedLoss, `${before[2 * nth]} ${JSON.stringify(rule)}`];
      const { result } = await w.done(desk, ...format({ paragraphs: `${2 * nth + 1}`, ...rule }));
      expect.soft(result, about).not.toContain("than planned");
      expect.soft(await w.promised(desk), about).toMatch(loss || /^$/);
      const { lines } = await desk.press("Undo");
      if (loss) expect.soft(JSON.stringify(lines[0].details), about).toContain(loss);
      else expect.soft((await markup(desk))[2 * nth], about).toBe(before[2 * nth]);
    }
  });
}

test("a style's theme color is not promised back", async ({ open }) => {
  const themed = `<w:style w:type="paragraph" w:customStyle="1" w:styleId="Blue"><w:name w:val="Blue"/><w:rPr>${THEME_COLOR}</w:rPr></w:style></w:styles>`;
  const file = await altered(await w.document(FEE), "word/styles.xml", (xml) => xml.replace("</w:styles>", themed));
  const desk = await open(file, { mode: "accept" });
  await w.done(desk, ...format({ define: "Blue", color: "#FF0000" }));
  expect(await w.promised(desk)).toContain("a theme or automatic color");
  expect(JSON.stringify((await desk.press("Undo")).lines[0].details)).toContain("a theme or automatic color");
});
