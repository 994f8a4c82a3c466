// Attached pictures on slides. Only a browser can read them.

import { file, picture } from "../support/attachments.js";
import { content, deck, frameOf, saved, title, work } from "../support/decks.js";
import { expect, test } from "../support/desk.js";
import { expectNoNewErrors } from "../support/files.js";

test("an attached picture keeps its aspect, wherever it goes", async ({ open, page }) => {
  const original = await deck([{ shapes: [title("Start")] }]);
  const files = [
    file("logo.png", await picture(page, 200, 100)),
    file("photo.jpg", await picture(page, 80, 160, "jpeg")),
    file("a.txt", "Words"),
  ];
  const desk = await open(original, { mode: "accept" });
  await desk.pane.attach(files);
  const logo = { slide: 1, kind: "picture", file: "logo.png" };
  expect((await desk.use("insert_slide_element", { elements: [{ ...logo, file: "a.txt" }] })).result).toContain(
    "is no picture",
  );
  await work(
    desk,
    [
      "insert_slide_element",
      {
        elements: [
          { ...logo, left: 60, top: 200, alt_text: "Logo" },
          { ...logo, left: 400, top: 200, width: 300 },
        ],
      },
    ],
    ["build_slides", { slides: [{ layout: "Title and Content", title: "Photo", picture: "photo.jpg" }] }],
  );
  const [first, second] = await saved(desk);
  expect([frameOf(first, 3), frameOf(first, 4)]).toEqual([
    [60, 200, 150, 75],
    [400, 200, 300, 150],
  ]);
  const [left, , width, height] = frameOf(second, 3);
  expect([left + width / 2, height / width, height > 300]).toEqual([480, 2, true]);
  expect([first.pictures[0].slice(0, 5), second.pictures[0].slice(0, 4), first.xml.includes('descr="Logo"')]).toEqual([
    "iVBOR",
    "/9j/",
    true,
  ]);
  await expectNoNewErrors(original, await desk.workbench.file());
  const placed = content(await saved(desk));
  await desk.press("Undo");
  expect(content(await saved(desk))).toEqual(content(await saved(original)));
  await desk.press("Redo");
  expect(content(await saved(desk))).toEqual(placed);
});
