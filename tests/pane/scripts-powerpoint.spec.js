// Undo of a script's writes in PowerPoint.

import { all, box, deck, frameOf, saved, solid, title } from "../support/decks.js";
import { expect, test } from "../support/desk.js";
import { expectUndoable, pressed, started } from "../support/scripts.js";

const talk = () =>
  deck([
    { layout: 3, shapes: [title("Plan"), box(4, [50, 200, 200, 80], "Grow fast", solid("00FF00"))] },
    { layout: 3, shapes: [title("Costs")], notes: "Be brief." },
    { layout: 3, shapes: [title("Next")] },
  ]);
const on = (code) =>
  `const { slides } = context.presentation, { shapes } = slides.getItemAt(0), box = shapes.getItem("4");\n${code}`;
const look = (desk) => async () =>
  (await saved(desk)).map(({ texts, notes, xml }) => ({
    texts,
    notes,
    places: all(xml, /<a:off (x="\d+" y="\d+")/g),
    colours: all(xml, /srgbClr val="(\w+)"/g),
    isBold: xml.includes(' b="1"'),
  }));

for (const [subject, scripts] of Object.entries({
  "text, shapes and formats": [
    'box.textFrame.textRange.text = "Grow slowly"',
    'box.left = 300; box.fill.setSolidColor("#FF0000"); box.textFrame.textRange.font.bold = true',
    'shapes.addTextBox("New", { left: 10, top: 10, width: 90, height: 30 }); await context.sync(); box.delete()',
  ],
  slides: [
    `const copy = slides.getItemAt(2).exportAsBase64(); await context.sync();
     context.presentation.insertSlidesFromBase64(copy.value); slides.getItemAt(0).shapes.addTextBox("Added")`,
    "slides.getItemAt(1).delete(); slides.getItemAt(1).moveTo(0)",
    `slides.add(); slides.add(); const count = slides.getCount(); await context.sync();
     slides.getItemAt(count.value - 1).shapes.addTextBox("On a new slide")`,
  ],
}))
  test(`a script's ${subject} are undone and redone`, async ({ open }) => {
    const desk = await open(await talk());
    await expectUndoable(desk, look(desk), scripts.map(on));
  });

test("the user's words stay when a script is undone, also those typed while it ran", async ({ open }) => {
  const desk = await open(await talk());
  await desk.workbench.ask("faults", { hang: "write" });
  const turn = await started(desk, on("box.left = 300"));
  await expect.poll(async () => (await desk.workbench.stats()).held).toBe(1);
  await desk.workbench.act({ do: "type", ref: "3/2", text: "Later" });
  await desk.workbench.ask("faults", {});
  await desk.finish(turn, "approve");
  await desk.workbench.act({ do: "type", ref: "1/4", text: " too", at: "end" });
  expect(await pressed(desk, "Undo")).toBe("undone.");
  const slides = await saved(desk);
  expect([frameOf(slides[0], 4)[0], slides[0].texts, slides[2].texts]).toEqual([
    50,
    ["Plan", "Grow fast too"],
    ["Later"],
  ]);
});
