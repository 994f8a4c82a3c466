// Random edits to files that Word saved. ROUNDS=20 runs them for longer.

import { readFile } from "node:fs/promises";
import { DOCUMENTS, WORDLESS } from "../support/corpus.js";
import { expect, test } from "../support/desk.js";
import * as w from "../support/documents.js";
import { converted, corpus, expectNoNewErrors } from "../support/files.js";
import { seeded } from "../support/workbooks.js";

const ROUNDS = Number(process.env.ROUNDS ?? 1);
const PROFILES = ["365-windows", "365-mac", "web", "2024"];
/** How a result tells that Word has made something else than was planned, which it never does here. */
const DIFFERENCE = /Word (also|left|made|wrote|did not record)|than planned/;
const WORDS = ["zebra", "naïve", "合同条款", "عقد", "😀", "x^2", "C:\\new", "R&D", "two words"];

/** Each paragraph of the body as XML, with its text boxes as a length. Word moves `_GoBack` at every edit. */
const blocks = (bytes) =>
  w
    .body(bytes)
    .replace(/<w:txbxContent.*?<\/w:txbxContent>/gs, (box) => `<box ${box.length}/>`)
    .replace(/<w:bookmarkStart [^>]*"_GoBack"\/><w:bookmarkEnd [^>]*>/, "")
    .split(/(?<=<\/w:p>|<w:p(?: [^>]*)?\/>)/);
const textOf = (block) =>
  w.decoded(w.texts(block.replace(/<w:(tab|br|cr|noBreakHyphen)\/>/g, "<w:t>¦</w:t>"))[0] ?? "");

/** Up to eight edits, one to a paragraph, each with the text that it must give. */
function randomEdits(all, below) {
  const pick = (choices) => choices[below(choices.length)];
  const candidates = all
    .map((block, index) => ({ index, block, text: textOf(block) }))
    .filter((it) => /\p{L}/u.test(it.text));
  const edits = new Map();
  for (let tries = 0; tries < 40 && edits.size < 8; tries++) {
    const { index, block, text } = pick(candidates);
    const words = [...new Intl.Segmenter("en", { granularity: "word" }).segment(text)].map((it) => it.segment);
    const first = below(words.length);
    const parts = words.slice(first, first + 1 + below(7));
    const old_text = parts.join("");
    const changed = parts.map((word) => pick([word, word, word, "", pick(WORDS), `${word} ${pick(WORDS)}`]));
    const new_text = changed.join("");
    const folded = (it) => it.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s/g, " ");
    const isUnique = folded(text).indexOf(folded(old_text)) === folded(text).lastIndexOf(folded(old_text));
    if (!isUnique || old_text === new_text || old_text.includes("¦") || /<w:(vanish|ruby)/.test(block)) continue;
    edits.set(index, {
      edit: { old_text, new_text, paragraph: index + 1 },
      expected: text.replace(old_text, () => new_text),
    });
  }
  return edits;
}

/** What a text edit must leave in its place. A bookmark has its name. */
const marks = (all) =>
  [...all.join().matchAll(/<w:(\w+Reference|fldChar|bookmarkStart|commentRangeStart|sdt|drawing)\b([^>]*)/g)].map(
    ([, kind, attributes]) => (kind === "bookmarkStart" ? `bookmark ${attributes.match(/w:name="([^"]*)"/)[1]}` : kind),
  );

/** The names of the bookmarks that lie wholly inside `old_text`, which are the only marks that can go with it. */
function bookmarksInside(block, old_text) {
  const start = textOf(block).indexOf(old_text);
  const offsetOf = (position) => textOf(`${block.slice(0, position)}</w:p>`).length;
  return [...block.matchAll(/<w:bookmarkStart [^>]*>/g)].flatMap(({ 0: tag, index }) => {
    const end = block.indexOf(`<w:bookmarkEnd ${tag.match(/w:id="\d+"/)[0]}`);
    const isInside = end >= 0 && offsetOf(index) >= start && offsetOf(end) <= start + old_text.length;
    return isInside ? tag.match(/w:name="([^"]*)"/)[1] : [];
  });
}

test("the documents that get no random edits have no words", async () => {
  for (const name of WORDLESS)
    expect(
      blocks(await readFile(corpus(name)))
        .map(textOf)
        .join(""),
    ).not.toMatch(/\p{L}/u);
});

for (const [nth, document] of DOCUMENTS.entries()) {
  if (WORDLESS.includes(document)) continue;
  test(`random edits touch nothing else, and can be undone or rejected (${document})`, async ({ open }) => {
    test.setTimeout(180_000 * ROUNDS);
    const file = corpus(document);
    for (let round = 0; round < ROUNDS; round++) {
      const random = seeded(7919 + nth * 101 + round * 104729);
      const original = blocks(await readFile(file));
      // Where a move makes Word fail to list changes, they cannot be rejected.
      const profile = original.join().includes("<w:moveFrom")
        ? "365-windows"
        : PROFILES[(nth + round) % PROFILES.length];
      const desk = await open(file, { profile, mode: "accept" });
      for (const on of [true, false]) {
        await desk.workbench.ask("track", { on });
        const start = await desk.workbench.file();
        const before = blocks(start);
        const edits = randomEdits(before, random);
        const input = { edits: [...edits.values()].map((it) => it.edit) };
        const about = `${profile}, tracking ${on}: ${JSON.stringify(input)}`;
        const { result } = await w.done(desk, "edit_doc_text", input);
        expect(result, about).not.toMatch(DIFFERENCE);
        const [promise, saved] = [await w.promised(desk), await desk.workbench.file()];
        const after = blocks(saved);
        const judged = (block, index) => (edits.has(index) ? textOf(block) : block);
        expect(after.map(judged), about).toEqual(before.map((block, index) => edits.get(index)?.expected ?? block));
        // A mark may go only where it lies inside untracked words that go, and only if the result says so.
        const mayGo = on
          ? []
          : [...edits].flatMap(([index, { edit }]) => bookmarksInside(before[index], edit.old_text));
        const gone = mayGo.filter((name) => result.includes(`The bookmark ${name} goes with its words`));
        const staying = marks(before).filter((mark) => !gone.some((name) => mark === `bookmark ${name}`));
        expect(marks(after), about).toEqual(staying);
        await expectNoNewErrors(file, saved);
        if (!on && round === 0) {
          const letters = (text) => text.replace(/[^\p{L}\p{Emoji_Presentation}]/gu, "").toLowerCase();
          const seen = letters(await converted(saved, "docx", "txt"));
          for (const [index, { expected }] of edits) {
            // LibreOffice recalculates fields, and shows deleted text and notes' numbers.
            if (!/<w:(fld|del |moveFrom|\w+noteRef)|<m:oMath/.test(after[index]))
              expect(seen, about).toContain(letters(expected));
          }
        }

        await reverse(desk, "Undo", promise);
        // The card doubts only what Word does with the XML of a move.
        const hasMove = [...edits.keys()].some((index) => before[index].includes("<w:moveTo "));
        expect(promise, about).toMatch(hasMove ? /^$|^Undo is approximate: words of a tracked move[^;]*$/ : /^$/);
        const restored = (bytes) =>
          blocks(bytes).map((block, index) => (edits.has(index) ? w.unnumbered(block, bytes) : block));
        expect(restored(await desk.workbench.file()), about).toEqual(restored(start));
        if (on) {
          await w.reverse(desk, "Redo");
          await w.done(desk, "resolve_doc_changes", { action: "reject", authors: [w.US] });
          expect(restored(await desk.workbench.file()), about).toEqual(restored(start));
        }
      }
    }
  });
}

/** A call of another tool, with the first and the last paragraph that it may change. */
function randomCall(all, below) {
  const worded = all.map((_, index) => index).filter((index) => /\p{L}{3}/u.test(textOf(all[index])));
  const index = worded[below(worded.length)];
  const [paragraph, word] = [index + 1, textOf(all[index]).match(/\p{L}{3,}/u)[0]];
  const other = Math.min(paragraph + 1 + below(3), all.length - 1);
  const markdown = ["New *words*.", "## Part\n\n- a\n- b", "1. One", "|a|b|\n|-|-|\n|c|d|\n\nEnd[^1]\n\n[^1]: Note"][
    below(4)
  ];
  // New blocks go below any paragraphs there that are tracked as deleted or as moved away.
  const isGone = (block) => /<w:rPr><w:(del|moveFrom) [^>]*\/>/.test(block) && !textOf(block);
  const gone = all.slice(paragraph).findIndex((block) => !isGone(block));
  const calls = [
    ["insert_doc_content", { markdown, after_paragraph: paragraph }, index + gone],
    ["edit_doc_structure", { action: "delete", paragraphs: `${paragraph}` }],
    ["edit_doc_structure", { action: "move", paragraphs: `${paragraph}`, after_paragraph: other }, other - 1],
    ["format_doc", { edits: [{ paragraphs: `${paragraph}`, text: word, underline: true, size: 15 }] }],
    ["format_doc", { edits: [{ paragraphs: `${paragraph}`, style: "Heading 4" }] }],
    ["edit_doc_list", { action: ["bullets", "numbers"][below(2)], paragraphs: `${paragraph}` }],
    ["edit_doc_comments", { edits: [{ action: "add", paragraph, text: `Why ${below(1000)}?` }] }],
    ["edit_doc_references", { action: "footnote", items: [{ paragraph, text: "So." }] }],
  ];
  const [name, input, last = index] = calls[below(calls.length)];
  return { name, input, first: index, last };
}

async function reverse(desk, button, promise) {
  await w.reverse(desk, button);
  if (!promise) expect.soft(JSON.stringify((await desk.receipt()).lines)).not.toMatch(DIFFERENCE);
}

const REFUSALS = /there already|only part of a (table|field)|A tracked move|would change nothing|join the new table/;

for (const [nth, document] of DOCUMENTS.entries()) {
  if (WORDLESS.includes(document)) continue;
  test(`random changes of structure stay in their place, and undo keeps its promise (${document})`, async ({
    open,
  }) => {
    test.setTimeout(180_000 * ROUNDS);
    const file = corpus(document);
    let made = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const below = seeded(31 + nth * 101 + round * 104729);
      const [profile, on] = [PROFILES[(nth + round) % PROFILES.length], below(2) === 0];
      const desk = await open(file, { profile, mode: "accept" });
      desk.provider.improvise = () => ({ text: "Noted." });
      await desk.workbench.ask("track", { on });
      for (let step = 0; step < 4; step++) {
        const before = blocks(await desk.workbench.file());
        if (!before.some((it) => /\p{L}{3}/u.test(textOf(it)))) break;
        const { name, input, first, last } = randomCall(before, below);
        const about = `round ${round}, step ${step}, ${profile}, tracking ${on}: ${name} ${JSON.stringify(input)}`;
        const { status, result } = await desk.use(name, input);
        const after = blocks(await desk.workbench.file());
        if (status !== "done") {
          expect.soft(result, about).toMatch(REFUSALS);
          expect.soft(after, about).toEqual(before);
          continue;
        }
        expect.soft(result, about).not.toMatch(DIFFERENCE);
        // A neighbour's piece of XML can hold the start of a table, or the end of a bookmark.
        const outside = (all) => [
          all.slice(0, Math.max(first - 1, 0)),
          all.slice(all.length - Math.max(before.length - last - 2, 0)),
        ];
        expect.soft(outside(after), about).toEqual(outside(before));
        const moveMarkers = (all) => all.join().match(/<w:move\w+Range\w+/g);
        if (input.markdown) expect.soft(moveMarkers(after), about).toEqual(moveMarkers(before));
        const promise = await w.promised(desk);
        // The promise picks how the undo is judged, so the first round pins it: only paragraphs that have left the
        // document come back as a copy. The calls of later rounds can have other reasons for doubt.
        const leaves = input.action === "move" || (input.action === "delete" && !on);
        if (round === 0) expect.soft(promise, about).toMatch(leaves ? /^$|^Undo is approximate: .*as a copy/ : /^$/);
        if (promise.includes("cannot be undone")) continue;
        await test.step(about, () => reverse(desk, "Undo", promise));
        const compared = (all) => (promise ? all.map(textOf).filter(Boolean) : all);
        expect
          .soft(compared(blocks(await desk.workbench.file())), `undo of ${about}: ${promise}`)
          .toEqual(compared(before));
        await test.step(about, () => reverse(desk, "Redo", promise));
        const texts = (all) => all.map(textOf).filter(Boolean);
        expect.soft(texts(blocks(await desk.workbench.file())), `redo of ${about}`).toEqual(texts(after));
        made++;
      }
      await expectNoNewErrors(file, await desk.workbench.file());
    }
    expect(made).toBeGreaterThanOrEqual(ROUNDS + 2);
  });
}
