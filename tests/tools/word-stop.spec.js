// Stop in long writes: they go in batches, leave no paragraph half done, and the receipt says what the file has.

import { call, expect, test } from "../support/desk.js";
import * as w from "../support/documents.js";
import { commented, paragraph, run } from "../support/documents.js";
import { part } from "../support/files.js";
import { markup } from "../support/markup.js";

const times = (length, make) => Array.from({ length }, (_, index) => make(index + 1));
const prose = (length, format) => times(length, (nth) => paragraph(run(`Line ${nth} has teh typo.`, format))).join("");
const FIX_ALL = ["edit_doc_text", { edits: [{ old_text: "teh", new_text: "the", all: true }] }];

/** Each has a body, a call for `total` places, the member that writes, and how to count the places that it has changed. */
const JOBS = {
  words: { total: 3000, body: prose(3000), use: FIX_ALL, writes: "InsertText", changed: (xml) => w.count(xml, "the") },
  "tracked words": {
    total: 600,
    body: prose(600),
    use: FIX_ALL,
    isTracked: true,
    writes: "InsertText",
    changed: (xml) => (w.count(xml, "<w:ins ") === w.count(xml, "<w:del ") ? w.count(xml, "<w:ins ") : "halves"),
  },
  formatting: {
    total: 600,
    body: prose(600),
    use: ["format_doc", { edits: [{ paragraphs: "1-600", style: "Quote", bold: true }] }],
    writes: "StyleBuiltIn",
    changed: (xml) => (w.count(xml, "Quote") === w.count(xml, "<w:b/>") ? w.count(xml, "Quote") : "halves"),
  },
  comments: {
    total: 600,
    body: times(600, (nth) => paragraph(commented(nth, run(`Line ${nth}`)))).join(""),
    comments: times(600, (nth) => `Why ${nth}?`),
    use: ["edit_doc_comments", { edits: [{ action: "delete_all" }] }],
    writes: "Delete|InsertComment",
    changed: (xml) => 600 - w.count(xml, "<w:commentReference"),
  },
  blocks: {
    total: 600,
    body: `${times(600, (nth) => `${paragraph(run(`Line ${nth}`))}<w:p/><w:p/>`).join("")}${paragraph(run("End."))}`,
    use: ["collapse_blank_paragraphs", {}],
    writes: "Delete|InsertParagraph",
    changed: (xml) =>
      600 -
      (
        w
          .texts(xml)
          .join("|")
          .match(/\|\|\|/g) ?? []
      ).length,
  },
};

for (const [name, { total, body, comments, use, isTracked = false, writes, changed }] of Object.entries(JOBS)) {
  test(`Stop takes effect between batches in a long change of ${name}, in its undo and in its redo`, async ({
    open,
  }) => {
    test.slow();
    const desk = await open(await w.document(body, { comments }), { mode: "accept" });
    desk.provider.improvise = () => ({ text: "Noted." });
    await desk.workbench.ask("track", { on: isTracked });
    const state = async () => {
      expect(await desk.card()).toBeUndefined();
      const status = async () => (await desk.receipt()).lines[0].status;
      await expect.poll(status, { timeout: 60_000 }).not.toContain("not answered");
      const bytes = await desk.workbench.file();
      expect(part(bytes, "word/settings.xml").includes("<w:trackRevisions")).toBe(isTracked);
      return [changed(w.body(bytes)), await status()];
    };
    const stopInFirstBatch = () => {
      let isStopped = false;
      return desk.intercept(async (batch) => {
        if (isStopped || !new RegExp(`"Name":"(${writes})"`).test(batch)) return;
        isStopped = true;
        await desk.stop();
      });
    };
    const press = async (button) => {
      await desk.reverse(button);
      return state();
    };

    await stopInFirstBatch();
    desk.provider.script(call(...use));
    await desk.finish(await desk.say("Go on"));
    expect(await state()).toEqual([500, expect.stringMatching(/part/)]);
    expect(await press("Undo")).toEqual([0, expect.stringMatching(/^undone/)]);

    const { syncs } = await desk.workbench.stats();
    await w.done(desk, ...use);
    expect((await desk.workbench.stats()).syncs - syncs).toBeLessThanOrEqual(12 + 2 * Math.ceil(total / 500));
    expect(await state()).toEqual([total, expect.stringMatching(/^done/)]);

    await stopInFirstBatch();
    expect(await press("Undo")).toEqual([total - 500, expect.stringMatching(/part/)]);
    expect(await press("Undo")).toEqual([0, expect.stringMatching(/^undone/)]);
    await stopInFirstBatch();
    // Redo starts with what the second Undo took.
    expect(await press("Redo")).toEqual([Math.min(500, total - 500), expect.stringMatching(/part/)]);
    expect(await press("Redo")).toEqual([total, expect.stringMatching(/^done/)]);
  });
}

/** Each is a move among four paragraphs, and the number that the moved one then has. */
const MOVES = { "to the end": ["2", 4, "4"], "from the end": ["4", 1, "2"] };

for (const [name, [paragraphs, after_paragraph, arrived]] of Object.entries(MOVES)) {
  for (const mishap of ["Stop", "a failure"]) {
    test(`the user's alignment outlasts ${mishap} at any batch in the undo of a move ${name}`, async ({ open }) => {
      const file = await w.document(prose(4));
      for (let batches = 0, isCut = true; isCut; batches++) {
        const desk = await open(file, { mode: "accept" });
        await w.done(desk, "edit_doc_structure", { action: "move", paragraphs, after_paragraph });
        await desk.workbench.act({ do: "format", ref: arrived, alignment: "right" });
        let seen = 0;
        await desk.intercept(async (batch) => {
          if (!/"Name":"(Reset|Alignment|Delete|InsertOoxml)"/.test(batch) || seen++ !== batches) return;
          await (mishap === "Stop" ? desk.stop() : desk.workbench.ask("faults", { fail_write: { after: 0 } }));
        });
        await desk.reverse("Undo");
        expect(await desk.card()).toBeUndefined();
        await expect.poll(async () => (await desk.receipt()).lines[0].status).not.toContain("not answered");
        const aligned = (await markup(desk)).filter((line) => line.includes("jc=right"));
        expect(aligned, `batch ${batches}`).toEqual([`⟨jc=right⟩ Line ${paragraphs} has teh typo.`]);
        isCut = seen > batches;
      }
    });
  }
}

/** Has the first batch that calls `member` land, and then reloads the pane before it hears of that. */
async function reloadAfter(desk, member, start) {
  let resolve;
  const reloaded = new Promise((settle) => {
    resolve = settle;
  });
  let hasStruck = false;
  await desk.intercept(async (batch) => {
    if (hasStruck || !batch.includes(`"Name":"${member}"`)) return undefined;
    hasStruck = true;
    await desk.workbench.ask("sync", JSON.parse(batch));
    await desk.reload();
    resolve();
    return { reply: { Error: { Code: "GeneralException", Message: "The batch was lost." } } };
  });
  await Promise.all([Promise.race([start(), reloaded]), reloaded]);
  await expect.poll(async () => (await desk.receipt()).lines[0].status).not.toContain("not answered");
  return (await desk.receipt()).lines[0];
}

const INSERT = ["insert_doc_content", { markdown: "Risks are low.\n\nCosts are high.", after_paragraph: 1 }];

test("after a reload, the link of new paragraphs leads to them", async ({ open }) => {
  const desk = await open(await w.document(prose(2)), { mode: "accept" });
  desk.provider.script(call(...INSERT));
  const { places } = await reloadAfter(desk, "InsertOoxml", () => desk.say("Go on"));
  await desk.follow(desk.turnAt(0), places[0]);
  await expect.poll(async () => (await desk.workbench.stats()).selection).toMatch(/^2\b/);
});

test("after a reload, an undo that kept the user's sentence still says so", async ({ open }) => {
  const desk = await open(await w.document(prose(2)), { mode: "accept" });
  await w.done(desk, ...INSERT);
  await desk.workbench.act({ do: "type", ref: "3:are", at: "end", text: " not" });
  await desk.reverse("Undo");
  await desk.card();
  const { status, details } = await reloadAfter(desk, "Delete", () => desk.answer("approve"));
  expect([status, ...details]).toEqual(["partly undone.", expect.stringContaining("The later edit stays")]);
});

for (const mishap of ["a reload", "a failure"]) {
  test(`the user's tracked deletion beside ours outlasts ${mishap} in the undo`, async ({ open }) => {
    const desk = await open(await w.document(prose(4)), { mode: "accept" });
    await desk.workbench.ask("track", { on: true });
    await w.done(desk, "edit_doc_structure", { action: "delete", paragraphs: "2" });
    await desk.workbench.act({ do: "delete", ref: "3" });
    const theirs = (await markup(desk))[2];
    if (mishap === "a reload") await reloadAfter(desk, "Reject", () => desk.reverse("Undo"));
    else {
      await desk.workbench.ask("faults", { fail_write: { after: 1, times: 3 } });
      await desk.reverse("Undo");
      expect(await desk.card()).toBeUndefined();
    }
    const [{ status }] = (await desk.receipt()).lines;
    const ours = status === "undone." ? "Line 2 has teh typo." : theirs.replace("3", "2");
    expect((await markup(desk)).slice(1, 3)).toEqual([ours, theirs]);
  });
}

test("an undo that fails between the words at the end and their paragraph is not called undone", async ({ open }) => {
  const desk = await open(await w.document(prose(1)), { mode: "accept" });
  const before = await markup(desk);
  await w.done(desk, "insert_doc_content", { markdown: "# Risks", after_paragraph: 1 });
  let hasDeleted = false;
  await desk.intercept(async (batch) => {
    if (hasDeleted) await desk.workbench.ask("faults", { busy: { times: 1, on: "write" } });
    hasDeleted ||= batch.includes('"Name":"Delete"');
  });
  expect((await desk.press("Undo")).lines[0].status).toBe("partly undone.");
  await desk.intercept(undefined);
  await desk.workbench.ask("faults", {});
  expect((await desk.press("Undo")).lines[0].status).toBe("undone.");
  expect(await markup(desk)).toEqual(before);
});
