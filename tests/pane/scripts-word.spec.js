// Undo of a script's writes in Word.

import { expect, test } from "../support/desk.js";
import { body, document, heading, noted, paragraph, run, table, texts, unnumbered } from "../support/documents.js";
import { expectNoNewErrors, part } from "../support/files.js";
import { expectUndoable, pressed, script, started, withoutPauses } from "../support/scripts.js";

const lease = () =>
  document(
    heading("Terms") +
      paragraph(run("Sign "), run("teh", "<w:b/>"), run(" lease.")) +
      paragraph(run("Rent is due."), noted(1)) +
      table(["Item", "Cost"], ["Rent", "900"]) +
      paragraph(run("Keys come later.")) +
      paragraph(run("The end.")),
    { notes: ["Monthly."], header: "Draft" },
  );
const SYNC = "await context.sync();";
const on = (code) =>
  `const { body } = context.document, all = body.paragraphs.load("items/text"); ${SYNC} const p = all.items;\n${code}`;
const words = async (desk) => texts(body(await desk.workbench.file())).join("|");
const look = (desk) => async () => {
  const bytes = await desk.workbench.file();
  const xml = unnumbered(body(bytes), bytes).replace(/(?<=<w:footnoteReference) w:id="\d+"/g, "");
  return [xml, texts(part(bytes, "word/header1.xml"))];
};

for (const [subject, scripts] of Object.entries({
  words: [
    `const hits = body.search("teh").load("items"); ${SYNC} hits.items[0].insertText("the", "Replace"); body.insertText(" Really.", "End")`,
    'p[1].insertText("Nothing else.", "Replace"); body.tables.getFirst().getCell(1, 1).value = "950"',
    'context.document.sections.getFirst().getHeader("Primary").insertText("Final", "Replace")',
    'context.document.sections.getFirst().getHeader("Primary").insertParagraph("Confidential", "End")',
  ],
  paragraphs: [
    'p[0].insertParagraph("New.", "After").font.italic = true; body.insertParagraph("Last.", "End"); p[7].delete()',
    `p[2].getRange("Content").insertText("No rent.", "Replace"); ${SYNC} p[0].delete()`,
    'body.tables.getFirst().addRows("End", 1, [["Gas", "40"]]); p[7].insertTable(1, 2, "After", [["a", "b"]])',
  ],
  formats: [
    'p[7].getRange("Content").font.set({ bold: true, color: "#FF0000" }); p[1].alignment = "Centered"; p[8].style = "Heading 1"',
  ],
}))
  test(`a script's ${subject} are undone and redone`, async ({ open }) => {
    const file = await lease();
    const desk = await open(file);
    await expectUndoable(desk, look(desk), scripts.map(on));
    await expectNoNewErrors(file, await desk.workbench.file());
  });

test("the font that a script gives to a paragraph's mark is named as a loss", async ({ open }) => {
  const desk = await open(await lease());
  expect((await script(desk, on("p[8].font.bold = true"))).promise).toContain("paragraph marks keep their new font");
  await pressed(desk, "Undo");
  expect(body(await desk.workbench.file())).toContain("<w:r><w:t>The end.</w:t></w:r>");
});

test("a body that a script has cleared comes back", async ({ open }) => {
  const desk = await open(await lease());
  const before = await words(desk);
  await script(desk, on('body.clear(); body.insertText("Fresh.", "Start")'));
  expect([await words(desk), await pressed(desk, "Undo"), await words(desk)]).toEqual(["Fresh.", "undone.", before]);
});

test("a script's tracked changes are undone without a trace", async ({ open }) => {
  const desk = await open(await lease());
  await desk.workbench.ask("track", { on: true });
  const before = await look(desk)();
  await script(desk, on('p[8].insertText(" Truly.", "End"); p[0].insertParagraph("New.", "After"); p[2].delete()'));
  expect(await pressed(desk, "Undo")).toBe("undone.");
  expect(await look(desk)()).toEqual(before);
});

test("what the user types while a script runs, or after it, stays when it is undone", async ({ open }) => {
  const desk = await open(await lease());
  await desk.workbench.ask("faults", { hang: "write" });
  const code = `p[1].insertText(" Now.", "End"); ${SYNC} p[0].getRange("Content").hyperlink = "https://a.test"; p[1].insertText("Do ", "Start")`;
  const turn = await started(desk, on(code));
  await expect.poll(async () => (await desk.workbench.stats()).held).toBe(1);
  await desk.workbench.act({ do: "type", ref: "8:later", text: "soon" });
  await desk.workbench.ask("faults", {});
  expect((await desk.card()).reaches).toContain("a.test");
  await desk.workbench.act({ do: "type", ref: "2:lease", text: "deed" });
  await desk.finish(turn, "approve");
  await desk.workbench.act({ do: "insert", ref: "1", at: "start", text: "Mine." });
  expect((await desk.receipt()).lines[0].details.at(-1)).toBe("Undo does not cover changing a range (hyperlink).");
  expect(await pressed(desk, "Undo")).toBe("partly undone.");
  expect(await words(desk)).toBe("Mine.|Terms|Sign teh deed.|Rent is due.|Item|Cost|Rent|900|Keys come soon.|The end.");
});

test("a script that syncs in a loop does not have the document read each time", async ({ open }) => {
  const desk = await open(await lease());
  await withoutPauses(desk);
  const [before, { syncs }] = [await words(desk), await desk.workbench.stats()];
  await script(desk, on(`for (let n = 0; n < 120; n++) { body.insertParagraph("Line " + n, "End"); ${SYNC} }`));
  expect((await desk.workbench.stats()).syncs - syncs).toBeLessThan(120 + 40);
  expect([await pressed(desk, "Undo"), await words(desk)]).toEqual(["undone.", before]);
});
