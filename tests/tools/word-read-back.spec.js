// What Word has made of a write is compared with the plan, and what reaches out or cannot be undone always asks.

import { expect, test } from "../support/desk.js";
import * as w from "../support/documents.js";
import { bookmarked, commented, inserted, linked, noted, paragraph, run } from "../support/documents.js";
import { altered, part } from "../support/files.js";
import { markup } from "../support/markup.js";

const FIX = ["edit_doc_text", { edits: [{ old_text: "teh", new_text: "the" }] }];
const INSERT = ["insert_doc_content", { markdown: "New words.", after_paragraph: 1 }];
const PROSE = paragraph(run("Sign teh lease.")) + paragraph(run("End."));
const isWrite = (batch) => /"Name":"(Insert\w+|Bold|Size)"/.test(batch);

async function opened(open, content, options) {
  const desk = await open(await w.document(content, options), { mode: "accept" });
  desk.provider.improvise = () => ({ text: "Noted." });
  return desk;
}

/** Makes the first write do more than it was asked to. */
function withSideEffects(desk, ...actions) {
  let state = "waiting";
  return desk.intercept(async (batch) => {
    if (state === "written") {
      state = "done";
      await desk.workbench.act(...actions);
    }
    if (state === "waiting" && isWrite(batch)) state = "written";
  });
}

/** The call is done, and both the model and the receipt have the sentence. */
async function expectTold(desk, call, sentence) {
  expect((await w.done(desk, ...call)).result).toContain(sentence);
  expect(JSON.stringify((await desk.receipt()).lines[0].details)).toContain(sentence);
}

test("other words than were sent are told, and undone", async ({ open }) => {
  const desk = await opened(open, PROSE);
  await desk.intercept((batch) => ({ body: batch.replace('["the"', '["The"').replace("New words", "New wards") }));
  await expectTold(desk, FIX, "In paragraph 1, Word wrote “Sign The lease.” instead of “Sign the lease.”.");
  await expectTold(desk, INSERT, "Word wrote “New wards.” instead of “New words.”.");
  await desk.intercept(undefined);
  await desk.press("Undo");
  await desk.press("Undo", desk.turnAt(0));
  expect(await markup(desk)).toEqual(["Sign teh lease.", "End."]);
});

test("another value than was set is told", async ({ open }) => {
  const desk = await opened(open, PROSE);
  await desk.intercept((batch) => ({ body: batch.replaceAll("[17]", "[18]") }));
  const size = ["format_doc", { edits: [{ text: "lease", size: 17 }] }];
  await expectTold(desk, size, "In paragraph 1, Word left this otherwise than planned: size.");
  await expectTold(desk, ["edit_doc_layout", { margins: [17] }], "Word made the top margin “18” instead of “17”.");
});

for (const [call, name] of [
  [FIX, "words"],
  [INSERT, "paragraphs"],
  [["format_doc", { edits: [{ text: "lease", bold: true }] }], "formatting"],
]) {
  test(`a change of ${name} that skipped its card and was not tracked is told`, async ({ open }) => {
    const desk = await opened(open, PROSE);
    await desk.workbench.ask("track", { on: true });
    await desk.intercept(async (batch) => void (isWrite(batch) && (await desk.workbench.ask("track", { on: false }))));
    await expectTold(desk, call, "Word did not record all of the change in paragraph");
  });
}

for (const [content, sentence] of [
  [linked("the terms"), "Word also removed a link to https://example.com/."],
  [bookmarked("Terms", run("the terms")), "Word also removed the bookmark Terms."],
  [run("the terms") + noted(1), "Word also removed a footnote."],
  [inserted("the terms"), "Word also removed some of the tracked changes of Ann."],
  [commented(1, run("the terms")), "Word also removed the comment “Why?” by Ann."],
]) {
  test(`a loss beside the edit is told: ${sentence}`, async ({ open }) => {
    const [notes, comments] = ["footnote", "comment"].map((kind) => (sentence.includes(kind) ? ["Why?"] : []));
    const body = paragraph(run("Sign teh lease on "), content, run(" today.")) + paragraph(run("End."));
    const desk = await opened(open, body, { notes, comments });
    await withSideEffects(desk, { do: "type", ref: "1", text: "Sign the lease on the terms today." });
    await expectTold(desk, FIX, sentence);
  });
}

test("a comment that goes with all its words is added again on the new ones", async ({ open }) => {
  const body = paragraph(run("Sign "), commented(1, run("teh")), run(" lease."));
  const desk = await opened(open, body, { comments: ["Typo?"] });
  await withSideEffects(desk, { do: "type", ref: "1", text: "Sign the lease." });
  await expectTold(desk, FIX, "the comment “Typo?” by Ann. It was added again, under your name.");
  expect(await markup(desk)).toEqual(["Sign «the» lease."]);
});

test("a neighbour's new style is mended after an insertion, and otherwise told", async ({ open }) => {
  const desk = await opened(open, PROSE);
  await withSideEffects(desk, { do: "format", ref: "3", style: "Heading 1" });
  expect((await w.done(desk, ...INSERT)).result).not.toContain("also");
  expect(await markup(desk)).toEqual(["Sign teh lease.", "New words.", "End."]);
  await withSideEffects(desk, { do: "format", ref: "2", style: "Heading 1" });
  await expectTold(desk, FIX, "Word also changed paragraph 2: its style, from Normal to Heading 1.");
});

test("an extra paragraph is told, and undone with the rest", async ({ open }) => {
  const desk = await opened(open, PROSE);
  await desk.intercept((batch) => ({ body: batch.replace("<w:p/>", "<w:p/><w:p/>") }));
  await expectTold(desk, INSERT, "Word left 1 empty paragraph at paragraph 2.");
  await desk.press("Undo");
  expect(await markup(desk)).toEqual(["Sign teh lease.", "End."]);
});

test("a new link asks wherever it is, and one that is only moved does not", async ({ open }) => {
  const desk = await opened(open, paragraph(linked("Old")) + PROSE);
  const markdown = "|a|\n|-|\n|[in a cell](https://a.test/)|\n\nSee[^1]\n\n[^1]: [in a note](https://b.test/)";
  const { card, finish } = await desk.propose("insert_doc_content", { markdown });
  expect(card.reaches).toMatch(/https:\/\/a\.test\/.*https:\/\/b\.test\/|https:\/\/b\.test\/.*https:\/\/a\.test\//s);
  await finish("reject");
  const moved = await w.done(desk, "edit_doc_structure", { action: "move", paragraphs: "1", after_paragraph: 2 });
  expect(moved.asked).toBe(false);
});

test("what cannot be undone says so, and asks although edits are accepted", async ({ open }) => {
  const list = '<w:dropDownList><w:listItem w:displayText="Yes" w:value="y"/></w:dropDownList>';
  const [start, end] = w.field("TOC", "Costs").split(/(?<=Costs<\/w:t><\/w:r>)/);
  const body = paragraph(w.control("pick", list, run("Maybe")), inserted("!")) + paragraph(start) + paragraph(end);
  const desk = await opened(open, body + PROSE);
  for (const call of [
    ["fill_doc_controls", { values: [{ control: "pick", value: "Yes" }] }],
    ["edit_doc_structure", { action: "delete", paragraphs: "2" }],
    ["resolve_doc_changes", { action: "accept", all: true }],
    ["edit_doc_references", { action: "update_fields" }],
  ]) {
    const { card, finish } = await desk.propose(...call);
    expect(card.notes, call[0]).toContain("This cannot be undone.");
    await finish("approve");
  }
});

test("“s” is the name of no part", async ({ open }) => {
  const desk = await opened(open, PROSE);
  expect((await w.edit(desk, "teh", "the", { part: "s" })).result).toContain("There is no part “s”");
});

test("a style that is left with no settings is not called removed", async ({ open }) => {
  const bare =
    '<w:style w:type="paragraph" w:styleId="Bare"><w:name w:val="Bare"/><w:rPr><w:b/><w:caps/></w:rPr></w:style>';
  const file = await altered(await w.document(PROSE), "word/styles.xml", (xml) =>
    xml.replace("</w:styles>", `${bare}$&`),
  );
  const desk = await open(file, { mode: "accept" });
  const { result } = await w.done(desk, "format_doc", { edits: [{ define: "Bare", bold: false }] });
  expect(result).toContain("Style “Bare”: defined, with no settings of its own.");
  await w.reverse(desk, "Undo");
  expect(part(await desk.workbench.file(), "word/styles.xml")).toMatch(/"Bare"\/><w:rPr><w:b\/>/);
});
