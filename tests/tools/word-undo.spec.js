// Undo of an edit within a paragraph, where writing the old words again is not enough. ROUNDS=20 runs for longer.

import { expect, test } from "../support/desk.js";
import * as w from "../support/documents.js";
import { bookmarked, commented, deleted, inserted, linked, noted, paragraph, run } from "../support/documents.js";
import { expectNoNewErrors, part } from "../support/files.js";
import { seeded } from "../support/workbooks.js";

const FANCY = '<w:rStyle w:val="FootnoteReference"/><w:smallCaps/><w:shd w:val="clear" w:fill="FFFF00"/>';
const RAISED = '<w:rStyle w:val="FootnoteReference"/>';
const ownDeletion = (words) => deleted(words, w.US);

/** Each is a paragraph, the words to replace in it, and their replacement. */
const CASES = [
  [[run("Pay "), inserted("in full and at once"), run(".")], "full and ", ""],
  [[run("Pay "), inserted("in full"), run(" now.")], "in full now", "later"],
  [[run("See "), linked("the terms"), run(" first.")], "the terms ", ""],
  [[linked("All of it")], "All of it", ""],
  [[linked("One"), run(", "), linked("two")], ", ", ""],
  [[run("By "), run("Acme", FANCY), run(" Ltd.")], "By Acme Ltd", "By us"],
  [[run("Under "), bookmarked("Clause", run("clause ") + run("nine", "<w:b/>")), run(".")], " clause nine", ""],
  [[run("A "), deleted("very "), run("big", "<w:i/>"), run(" fee.")], "big", ""],
  [[run("A"), deleted(" b"), run(" c"), deleted(" d", "Bob"), run(" e.")], " c", ""],
  [[run("Within "), ownDeletion("30"), inserted("45", w.US), run(" days.")], "45 days", "two weeks"],
  [[run("For "), ownDeletion("30"), inserted("30", w.US), run(" days.")], "30", "60"],
  [[run("Pay "), inserted("30", w.US), deleted("30")], "30", "60"],
  [[run("A "), bookmarked("Term", deleted("30") + run("45")), run(" b")], "45", "60"],
  [[run("Figure "), `<w:fldSimple w:instr="SEQ Figure">${run("1")}</w:fldSimple>`], "Figure ", ""],
  [[`<w:fldSimple w:instr="SEQ Table">${run("1")}</w:fldSimple>`, run(".")], ".", ""],
  [[ownDeletion("Old "), run("words go"), ownDeletion(" too")], "words go", ""],
  [[run("Keep "), commented(1, run("all", "<w:b/>") + run(" of this")), run(".")], "all", ""],
  [[run("First"), noted(1), run(" second")], "First", ""],
  [[run("Twice"), noted(2, RAISED), run(","), noted(3, RAISED)], ",", ""],
];

async function opened(open, contents, profile, on, counts = { notes: 3, comments: 1 }) {
  const file = await w.document(contents.map((it) => paragraph(...it)).join(""), {
    notes: Array(counts.notes).fill("One"),
    comments: Array(counts.comments).fill("Why?"),
  });
  const desk = await open(file, { profile, mode: "accept" });
  await desk.workbench.ask("track", { on });
  const state = async () => {
    const bytes = await desk.workbench.file();
    return w.unnumbered(w.body(bytes), bytes).split("</w:p>");
  };
  return { file, desk, state };
}

for (const [profile, on] of [
  ["365-windows", false],
  ["365-mac", true],
  ["web", false],
  ["2024", true],
]) {
  test(`authors, links, bookmarks and formats come back (${profile}, tracking ${on})`, async ({ open }) => {
    const { file, desk, state } = await opened(
      open,
      CASES.map((it) => it[0]),
      profile,
      on,
    );
    const before = await state();
    const edits = CASES.map(([, old_text, new_text], index) => ({ old_text, new_text, paragraph: index + 1 }));
    await w.done(desk, "edit_doc_text", { edits });
    const after = await state();
    expect(await w.promised(desk)).toBe("");
    await w.reverse(desk, "Undo");
    expect(await state()).toEqual(before);
    await w.reverse(desk, "Redo");
    expect((await state()).map((it) => w.texts(`${it}</w:p>`))).toEqual(after.map((it) => w.texts(`${it}</w:p>`)));
    await w.reverse(desk, "Undo");
    expect(await state()).toEqual(before);
    await expectNoNewErrors(file, await desk.workbench.file());
  });
}

test("undo does not bring back a deletion that has been accepted since", async ({ open }) => {
  const { desk, state } = await opened(open, [[run("A "), deleted("very "), run("big fee.")]], "365-windows", true);
  await w.done(desk, "edit_doc_text", { edits: [{ old_text: "big", new_text: "small" }] });
  await w.done(desk, "resolve_doc_changes", { action: "accept", authors: ["Ann"] });
  await w.reverse(desk, "Undo");
  expect((await state())[0]).not.toContain("very");
  expect(await w.read(desk)).toBe("[1] A big fee.");
});

test("a note keeps its number, and a page break stays one", async ({ open }) => {
  const content = [run("In "), inserted("45", w.US), '<w:r><w:br w:type="page"/></w:r>', run("Next"), noted(1)];
  const { desk, state } = await opened(open, [content], "365-windows", true);
  const inNote = (old_text, new_text) =>
    w.done(desk, "edit_doc_text", { edits: [{ old_text, new_text, part: "footnotes" }] });
  const notes = async () =>
    w.unnumbered(w.story(part(await desk.workbench.file(), "word/footnotes.xml")), await desk.workbench.file());
  await inNote("One", "See");
  const before = await notes();
  await inNote("See", "Compare");
  await w.reverse(desk, "Undo");
  expect(await notes()).toBe(before);
  await w.done(desk, "edit_doc_text", { edits: [{ old_text: "45", new_text: "60" }] });
  await w.reverse(desk, "Undo");
  expect(w.count((await state())[0], "<w:br ")).toBe(1);
});

test("formatting elsewhere in the paragraph does not cost returning words their author", async ({ open }) => {
  const content = [run("A"), deleted(" b"), inserted(" c"), deleted(" d"), run(" e. More")];
  const { desk, state } = await opened(open, [content], "365-windows", false);
  const start = (await state())[0].split(" e.")[0];
  await w.done(desk, "edit_doc_text", { edits: [{ old_text: " c", new_text: "" }] });
  await w.done(desk, "format_doc", { edits: [{ text: "More", bold: true }] });
  await desk.press("Undo", desk.turnAt(0));
  expect((await state())[0].split(" e.")[0]).toBe(start);
});

test("the card says so where no call can put words back in their place", async ({ open }) => {
  const { desk } = await opened(open, [[run("Keep "), commented(1, run("this")), run(".")]], "365-windows", false);
  await w.done(desk, "edit_doc_text", { edits: [{ old_text: "this", new_text: "" }] });
  expect(await w.promised(desk)).toContain("words that filled a comment");
  await w.reverse(desk, "Undo");
  expect(w.texts(w.body(await desk.workbench.file()))).toEqual(["Keep this."]);
});

/** A paragraph of single words, each in something of its own, and an edit of some of them. */
function tangle(below, nth, counts) {
  const pick = (choices) => choices[below(choices.length)];
  const words = Array.from({ length: 2 + below(5) }, (_, index) => `w${index} `);
  const author = () => pick(["Ann", w.US]);
  const inner = (word) =>
    pick([
      () => run(word),
      () => run(word, pick(["<w:b/>", FANCY])),
      () => inserted(word, author()),
      () => deleted("old ", author()) + run(word),
      () => run(word) + deleted("gone ", author()),
    ])();
  const outer = (word, index) =>
    pick([
      ...Array(4).fill(() => inner(word)),
      () => linked(word),
      () => bookmarked(`Mark${nth}_${index}`, inner(word)),
      () => commented(++counts.comments, inner(word)),
      () => inner(word) + noted(++counts.notes, RAISED),
    ])();
  const old = words.slice(below(words.length)).slice(0, 1 + below(3));
  const new_text = old.map((word, index) => pick(["", "", "new ", ...(index ? [word] : [])])).join("");
  return { content: words.map(outer), edit: { old_text: old.join(""), new_text, paragraph: nth + 1 } };
}

for (let round = 0; round < 2 * Number(process.env.ROUNDS ?? 1); round++) {
  test(`in tangled paragraphs, undo is exact wherever its card says so (round ${round})`, async ({ open }) => {
    const [below, counts] = [seeded(211 + round * 7919), { notes: 0, comments: 0 }];
    const all = Array.from({ length: 24 }, (_, nth) => tangle(below, nth, counts));
    const profile = ["365-windows", "365-mac", "web"][round % 3];
    const { file, desk, state } = await opened(
      open,
      all.map((it) => it.content),
      profile,
      round % 2 === 1,
      counts,
    );
    const before = await state();
    desk.provider.improvise = () => ({ text: "Noted." });
    const calls = all.map((it) => ({ name: "edit_doc_text", input: { edits: [it.edit] } }));
    const turn = await desk.turn("Do the whole job thoroughly", [{ calls }]);
    expect(turn.calls.filter((it) => it.status !== "done")).toEqual([]);
    const { lines } = await desk.receipt();
    await w.reverse(desk, "Undo");
    const undone = await state();
    const exact = [...all.keys()].filter((nth) => !lines[nth].promise.includes("approximate"));
    for (const nth of exact) expect.soft(undone[nth], JSON.stringify(all[nth].edit)).toBe(before[nth]);
    expect(w.texts(undone.join("</w:p>"))).toEqual(w.texts(before.join("</w:p>")));
    // A card that always doubted would pass.
    expect(exact.length).toBeGreaterThan(all.length / 3);
    await expectNoNewErrors(file, await desk.workbench.file());
  });
}
