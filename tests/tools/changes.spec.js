// The path that every change takes, in each application, on a file that Office saved.

import { readFile, writeFile } from "node:fs/promises";
import { ALSO_IN_BROWSER, call, expect, never, test, text } from "../support/desk.js";
import { allConverted, converted, corpus, expectNoNewErrors, part, withRunsJoined } from "../support/files.js";

/** What a part holds in each of several files. */
const partIn = (name) => (files) => files.map((bytes) => withRunsJoined(part(bytes, name)));

/** LibreOffice is slow to start, so a test keeps its workbooks and has them all converted at its end. */
async function asCsv(files) {
  const paths = files.map((_, index) => test.info().outputPath(`workbook${index}.xlsx`));
  await Promise.all(paths.map((path, index) => writeFile(path, files[index])));
  return allConverted(paths, "csv");
}

/** A batch that sets a property or inserts text. */
const WRITE = /"ActionType":4\b|insertText/i;

/** Reloads the pane once `start` has led to a batch that writes, and before the pane has gone on from there. */
async function reloadDuringWrite(desk, start, reachesOffice) {
  const writes = async () => (await desk.workbench.stats()).writes;
  const before = await writes();
  let isCut = false;
  await desk.intercept(async (body) => {
    if (isCut || !(reachesOffice ? (await writes()) > before : WRITE.test(body))) return undefined;
    isCut = true;
    return never;
  });
  await start();
  await expect.poll(() => isCut).toBe(true);
  await desk.reload();
}

const HOSTS = [
  {
    name: "Word",
    file: "ComplexNumberedLists.docx",
    tool: "edit_doc_text",
    input: {
      edits: [
        { old_text: "Normal text here", new_text: "Plain text here" },
        { old_text: "All done!", new_text: "All finished!" },
      ],
    },
    removed: ["Normal", "done"],
    added: ["Plain", "finished"],
    refOf: (words) => `17:${words}`,
    typedOver: 1,
    format: "txt",
    contents: partIn("word/document.xml"),
  },
  {
    name: "Excel",
    file: "WithThreeCharts.xlsx",
    tool: "write_range",
    input: { range: "A1:B1", values: [["2025-04-03", "Nineteen"]] },
    removed: ["1", "10"],
    added: ["2025-04-03", "Nineteen"],
    refOf: () => "Sheet1!B1",
    typedOver: 1,
    format: "csv",
    contents: asCsv,
  },
  {
    name: "PowerPoint",
    file: "shapes.pptx",
    tool: "edit_slide_text",
    input: {
      edits: [
        { slide: "1", old_text: "Learning PPTX", new_text: "Teaching PPTX" },
        { slide: 1, shape_id: "3", old_text: "data2", new_text: "figures" },
      ],
    },
    removed: ["Learning", "data2"],
    added: ["Teaching", "figures"],
    refOf: (words) => `1/4:${words}`,
    typedOver: 0,
    format: "fodp",
    contents: partIn("ppt/slides/slide1.xml"),
  },
];

test("a call does not hit another record after a write of its reply ran out of time and landed", async ({ open }) => {
  const desk = await open(corpus("WithThreeCharts.xlsx"), { mode: "accept", hasFakeClock: true });
  await desk.workbench.ask("faults", { hang: "write" });
  const insert = { name: "insert_rows_columns", input: { range: "Sheet1!1:1" } };
  const write = { name: "write_range", input: { range: "Sheet1!B2", values: [["Meant"]] } };
  desk.provider.script({ calls: [insert, write] }, text("Done."));
  const turn = await desk.say("Go on");
  await expect.poll(async () => (await desk.workbench.stats()).held).toBeGreaterThan(0);
  await desk.fastForward(121_000);
  await expect.poll(async () => (await desk.read(turn)).calls.length).toBe(2);
  await desk.workbench.ask("faults", {});
  const { calls } = await desk.ended(turn);
  expect(calls[1]).toMatchObject({ status: "failed", result: expect.stringContaining("earlier call") });
});

for (const { name, file, tool, input, removed, added, refOf, typedOver, format, contents } of HOSTS) {
  const kind = file.split(".")[1];
  // The user types over one of the two places that the call changes.
  const typing = { ref: refOf(added[typedOver]), text: "Nearly" };
  /** The content of the original file, and then of each saved one. */
  const compared = async (...saved) => contents([await readFile(corpus(file)), ...saved]);
  // The pane draws these cards and receipts in the same way for every host.
  const inBrowserOnce = name === "Word" ? ALSO_IN_BROWSER : {};

  test.describe(name, () => {
    test(
      "the card shows before and after, Approve changes the file, Undo restores it and Redo repeats it",
      ALSO_IN_BROWSER,
      async ({ open }) => {
        const desk = await open(corpus(file));
        const { card, finish } = await desk.propose(tool, input);
        expect(card).toMatchObject({ removed, added, notes: expect.stringContaining("Undo restores this exactly.") });
        expect((await desk.workbench.stats()).writes).toBe(0);

        const turn = await finish("approve");
        expect(turn).toMatchObject({
          end: "answered",
          text: "Done.",
          calls: [{ name: tool, asked: true, status: "done" }],
        });
        expect(turn.calls[0].result).toContain(added[1]);
        expect(turn.receipt).toContain(": done.");
        const changed = await desk.workbench.file();
        const seen = await converted(changed, kind, format);
        for (const words of added) expect(seen).toContain(words.split(" ")[0]);
        if (kind !== "xlsx") await expectNoNewErrors(corpus(file), changed);

        await desk.press("Undo");
        const undone = await desk.workbench.file();
        if (kind !== "xlsx") await expectNoNewErrors(corpus(file), undone);
        expect((await desk.context()).events).toContain("chose to undo");
        await desk.press("Redo");
        const [original, afterChange, afterUndo, afterRedo] = await compared(
          changed,
          undone,
          await desk.workbench.file(),
        );
        expect(afterUndo).toBe(original);
        expect(afterRedo).toBe(afterChange);
      },
    );

    test("Reject leaves the file alone, and the model hears why", inBrowserOnce, async ({ open }) => {
      const desk = await open(corpus(file));
      const { finish } = await desk.propose(tool, input);
      await desk.answer("reject", "Too blunt");
      const turn = await finish("reject");
      expect(turn.calls[0].status).toBe("rejected");
      expect(desk.provider.lastMessage).toBe("user rejected this tool call. Their reason: Too blunt");
      expect(turn.receipt).toContain("Nothing was changed.");
      expect(await desk.workbench.file()).toEqual(await readFile(corpus(file)));
    });

    test("accepting all edits shows no card, and typing undo needs no model", async ({ open }) => {
      const desk = await open(corpus(file), { mode: "accept" });
      expect(await desk.use(tool, input, "reject")).toMatchObject({ asked: false, status: "done" });
      const changed = await desk.workbench.file();
      expect(await desk.turn("Undo", [])).toMatchObject({
        size: "direct",
        end: "answered",
        notices: [expect.stringMatching(/^Undone/)],
      });
      const [original, afterChange, afterUndo] = await compared(changed, await desk.workbench.file());
      expect(afterChange).not.toBe(original);
      expect(afterUndo).toBe(original);
      expect((await desk.turn("undo", [])).notices).toEqual(["There is nothing to undo."]);
    });

    test("a target that is edited while its card is open is not overwritten", async ({ open }) => {
      const desk = await open(corpus(file));
      const { finish } = await desk.propose(tool, input);
      await desk.workbench.ask("type", { ...typing, ref: refOf(removed[typedOver]) });
      const typed = await desk.workbench.file();
      const turn = await finish("approve");
      expect(turn.calls[0]).toMatchObject({
        status: "failed",
        result: expect.stringContaining("changed in the meantime"),
      });
      expect(turn.receipt).toContain("Nothing was changed.");
      const [afterTyping, afterApproval] = await contents([typed, await desk.workbench.file()]);
      expect(afterApproval).toBe(afterTyping);
    });

    test("a batch that fails half-way leaves the document as it was", async ({ open }) => {
      const desk = await open(corpus(file));
      await desk.workbench.ask("faults", { fail_write: { after: 1, times: 1 } });
      const turn = await desk.turn("Go on", [call(tool, input), text("All is changed!")]);
      expect(turn.calls[0]).toMatchObject({ status: "failed", result: expect.stringContaining("was taken back") });
      expect(turn.receipt).toContain("Nothing was changed.");
      const [original, saved] = await compared(await desk.workbench.file());
      expect(saved).toBe(original);
    });

    test("Undo asks before it overwrites a later edit", inBrowserOnce, async ({ open }) => {
      const desk = await open(corpus(file));
      await desk.use(tool, input);
      await desk.workbench.ask("type", typing);
      const typed = await desk.workbench.file();
      await desk.reverse("Undo");
      expect((await desk.card()).removed).toContainEqual(expect.stringContaining("Nearly"));
      await desk.answer("reject");
      expect(await desk.card()).toBeUndefined();
      expect((await desk.receipt()).alert).toContain("Left as it is.");
      const kept = await desk.workbench.file();

      await desk.reverse("Undo");
      expect(await desk.card()).toBeDefined();
      await desk.answer("overwrite");
      expect(await desk.card()).toBeUndefined();
      expect((await desk.receipt()).buttons).toEqual(["Redo"]);
      const [original, afterTyping, afterKeeping, afterUndo] = await compared(typed, kept, await desk.workbench.file());
      expect(afterKeeping).toBe(afterTyping);
      expect(afterUndo).toBe(original);
    });

    test("by default Undo keeps a later edit, takes back the rest and says so", inBrowserOnce, async ({ open }) => {
      const desk = await open(corpus(file));
      await desk.use(tool, input);
      await desk.workbench.ask("type", typing);
      const typed = await desk.workbench.file();
      const { notices } = await desk.turn("undo", [], "approve");
      expect(notices).toEqual([expect.stringMatching(/^Partly undone: .* The later edit stays in /)]);
      expect(await desk.receipt()).toMatchObject({
        lines: [{ status: "partly undone.", details: [expect.stringMatching(/^The later edit stays in /)] }],
        buttons: ["Redo"],
      });
      const undone = await desk.workbench.file();
      await desk.press("Redo");
      const [, afterTyping, afterUndo, afterRedo] = await compared(typed, undone, await desk.workbench.file());
      expect(afterUndo).toContain("Nearly");
      expect(afterUndo).not.toContain(added[1 - typedOver]);
      expect(afterRedo).toBe(afterTyping);
    });

    test("Undo overwrites only what its card showed, and Redo brings that back", async ({ open }) => {
      const desk = await open(corpus(file));
      await desk.use(tool, input);
      await desk.workbench.ask("type", typing);
      await desk.reverse("Undo");
      expect(await desk.card()).toBeDefined();
      await desk.workbench.ask("type", { ref: refOf("Nearly"), text: "Almost" });
      const typed = await desk.workbench.file();
      await desk.answer("overwrite");
      expect((await desk.card()).removed).toContainEqual(expect.stringContaining("Almost"));
      expect(await desk.workbench.file()).toEqual(typed);
      await desk.answer("overwrite");
      expect(await desk.card()).toBeUndefined();
      expect((await desk.receipt()).lines).toMatchObject([{ status: "undone." }]);
      await desk.press("Redo");
      const [, afterTyping, afterRedo] = await compared(typed, await desk.workbench.file());
      expect(afterRedo).toBe(afterTyping);
    });

    for (const [fate, first, undo] of [
      ["reached", "done.", "undone."],
      ["never reached", "not done. The pane was closed before it was written.", "done."],
    ]) {
      test(`after a reload, the receipt says that the last batch ${fate} Office`, async ({ open }) => {
        const desk = await open(corpus(file), { mode: "accept" });
        const status = async () => (await desk.receipt()).lines[0]?.status;
        const writes = { tool, input: name === "Excel" ? input : { edits: input.edits.slice(0, 1) } };
        const cut = (start) => reloadDuringWrite(desk, start, fate === "reached");
        await cut(() => {
          desk.provider.script(call(writes.tool, writes.input));
          return desk.say("Go on");
        });
        await expect.poll(status).toBe(first);
        if (fate !== "reached") await desk.use(writes.tool, writes.input);
        await cut(() => desk.reverse("Undo"));
        await expect.poll(status).toBe(undo);
        const [original, saved] = await compared(await desk.workbench.file());
        expect(saved === original).toBe(fate === "reached");
      });
    }

    test("Stop does not wait for a hung Office, and starts no write", async ({ open }) => {
      const desk = await open(corpus(file));
      const { turn } = await desk.propose(tool, input);
      await desk.workbench.ask("faults", { hang: "any" });
      await desk.answer("approve");
      await expect.poll(async () => (await desk.workbench.stats()).held).toBeGreaterThan(0);
      await desk.stop();
      expect((await desk.ended(turn)).end).toBe("stopped");
      await desk.workbench.ask("faults", {});
      await expect.poll(async () => (await desk.read(turn)).receipt).toContain("Nothing was changed.");
      expect((await desk.workbench.stats()).writes).toBe(0);
    });

    test(
      "a write that is under way at Stop is not rolled back, but journalled for Undo",
      inBrowserOnce,
      async ({ open }) => {
        const desk = await open(corpus(file));
        const { turn } = await desk.propose(tool, input);
        await desk.workbench.ask("faults", { hang: "write" });
        await desk.answer("approve");
        await expect.poll(async () => (await desk.workbench.stats()).held).toBeGreaterThan(0);
        await desk.stop();
        await expect.poll(async () => (await desk.read(turn)).receipt).toContain("Office has not answered yet.");
        await desk.workbench.ask("faults", { fail_write: { after: 1, times: 1 } });
        await expect.poll(async () => (await desk.read(turn)).receipt).toContain("only part of it");
        expect((await desk.workbench.stats()).writes).toBe(1);
        await desk.press("Undo");
        const [original, saved] = await compared(await desk.workbench.file());
        expect(saved).toBe(original);
      },
    );
  });
}
