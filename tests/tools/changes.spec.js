// The path that every change takes, in each application, on a file that Office saved.

import { readFile } from "node:fs/promises";
import { call, expect, test, text } from "../support/desk.js";
import { converted, corpus, expectNoNewErrors, part, withRunsJoined } from "../support/files.js";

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
    typing: { ref: "17:All", text: "Nearly" },
    format: "txt",
    content: (bytes) => withRunsJoined(part(bytes, "word/document.xml")),
  },
  {
    name: "Excel",
    file: "WithThreeCharts.xlsx",
    tool: "write_range",
    input: { range: "A1:B1", values: [["2025-04-03", "Nineteen"]] },
    removed: ["1", "10"],
    added: ["2025-04-03", "Nineteen"],
    typing: { ref: "Sheet1!B1", text: "Nearly" },
    format: "csv",
    content: (bytes) => converted(bytes, "xlsx", "csv"),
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
    typing: { ref: "1/4:PPTX", text: "Nearly" },
    format: "fodp",
    content: (bytes) => withRunsJoined(part(bytes, "ppt/slides/slide1.xml")),
  },
];

for (const { name, file, tool, input, removed, added, typing, format, content } of HOSTS) {
  const kind = file.split(".")[1];
  const original = async () => content(await readFile(corpus(file)));
  const saved = async (desk) => content(await desk.workbench.file());

  test.describe(name, () => {
    test("the card shows before and after, Approve changes the file, Undo restores it and Redo repeats it", async ({
      open,
    }) => {
      const desk = await open(corpus(file));
      const { finish } = await desk.propose(tool, input);
      await expect(desk.pane.card.locator("del")).toHaveText(removed);
      await expect(desk.pane.card.locator("ins")).toHaveText(added);
      await expect(desk.pane.card).toContainText("Undo restores this exactly.");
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
      expect(await saved(desk)).toBe(await original());
      if (kind !== "xlsx") await expectNoNewErrors(corpus(file), await desk.workbench.file());
      expect((await desk.context()).events).toContain("chose to undo");
      await desk.press("Redo");
      expect(await saved(desk)).toBe(await content(changed));
    });

    test("Reject leaves the file alone, and the model hears why", async ({ open }) => {
      const desk = await open(corpus(file));
      const { finish } = await desk.propose(tool, input);
      await desk.page.getByLabel("Reason for rejecting").fill("Too blunt");
      const turn = await finish("reject");
      expect(turn.calls[0].status).toBe("rejected");
      expect(desk.provider.lastMessage).toBe("user rejected this tool call. Their reason: Too blunt");
      expect(turn.receipt).toContain("Nothing was changed.");
      expect(await desk.workbench.file()).toEqual(await readFile(corpus(file)));
    });

    test("accepting all edits shows no card, and typing undo needs no model", async ({ open }) => {
      const desk = await open(corpus(file), { mode: "accept" });
      expect(await desk.use(tool, input, "reject")).toMatchObject({ asked: false, status: "done" });
      expect(await saved(desk)).not.toBe(await original());
      expect(await desk.turn("Undo", [])).toMatchObject({
        size: "direct",
        end: "answered",
        notices: [expect.stringMatching(/^Undone/)],
      });
      expect(await saved(desk)).toBe(await original());
      expect((await desk.turn("undo", [])).notices).toEqual(["There is nothing to undo."]);
    });

    test("a target that is edited while its card is open is not overwritten", async ({ open }) => {
      const desk = await open(corpus(file));
      const { finish } = await desk.propose(tool, input);
      await desk.workbench.ask("type", typing);
      const typed = await saved(desk);
      const turn = await finish("approve");
      expect(turn.calls[0]).toMatchObject({
        status: "failed",
        result: expect.stringContaining("changed in the meantime"),
      });
      expect(turn.receipt).toContain("Nothing was changed.");
      expect(await saved(desk)).toBe(typed);
    });

    test("a batch that fails half-way leaves the document as it was", async ({ open }) => {
      const desk = await open(corpus(file));
      await desk.workbench.ask("faults", { fail_write: { after: 1, times: 1 } });
      const turn = await desk.turn("Go on", [call(tool, input), text("All is changed!")]);
      expect(turn.calls[0]).toMatchObject({ status: "failed", result: expect.stringContaining("was taken back") });
      expect(turn.receipt).toContain("Nothing was changed.");
      expect(await saved(desk)).toBe(await original());
    });

    test("Undo asks before it overwrites a later edit", async ({ open }) => {
      const desk = await open(corpus(file));
      await desk.use(tool, input);
      await desk.workbench.ask("type", typing);
      const typed = await saved(desk);
      await desk.pane.button("Undo").click();
      await expect(desk.pane.card.locator("del", { hasText: "Nearly" })).toBeVisible();
      await desk.pane.button("Keep it as it is").click();
      await expect(desk.page.getByText("Left as it is.")).toBeVisible();
      expect(await saved(desk)).toBe(typed);

      await desk.pane.button("Undo").click();
      await desk.pane.button("Undo anyway").click();
      await expect(desk.pane.button("Redo")).toBeEnabled();
      expect(await saved(desk)).toBe(await original());
    });

    test("Stop does not wait for a hung Office, and starts no write", async ({ open }) => {
      const desk = await open(corpus(file));
      const { turn } = await desk.propose(tool, input);
      await desk.workbench.ask("faults", { hang: "any" });
      await desk.pane.button("Approve").click();
      await expect.poll(async () => (await desk.workbench.stats()).held).toBeGreaterThan(0);
      await desk.pane.button("Stop").click();
      await expect(turn).toHaveAttribute("data-end", "stopped");
      await desk.workbench.ask("faults", {});
      await expect(turn.locator(".receipt")).toContainText("Nothing was changed.");
      expect((await desk.workbench.stats()).writes).toBe(0);
    });

    test("a write that is under way at Stop is not rolled back, but journalled for Undo", async ({ open }) => {
      const desk = await open(corpus(file));
      const { turn } = await desk.propose(tool, input);
      await desk.workbench.ask("faults", { hang: "write" });
      await desk.pane.button("Approve").click();
      await expect.poll(async () => (await desk.workbench.stats()).held).toBeGreaterThan(0);
      await desk.pane.button("Stop").click();
      await expect(turn.locator(".receipt")).toContainText("Office has not answered yet.");
      await desk.workbench.ask("faults", { fail_write: { after: 1, times: 1 } });
      await expect(turn.locator(".receipt")).toContainText("only part of it");
      expect((await desk.workbench.stats()).writes).toBe(1);
      await desk.press("Undo");
      expect(await saved(desk)).toBe(await original());
    });
  });
}
