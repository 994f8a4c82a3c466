import { readFile } from "node:fs/promises";
import { content, saved, work } from "../support/decks.js";
import { ALSO_IN_BROWSER, expect, test, text } from "../support/desk.js";
import { altered, corpus, expectNoNewErrors, part, sample, withRunsJoined } from "../support/files.js";

const slide = (bytes, number) => withRunsJoined(part(bytes, `ppt/slides/slide${number}.xml`));
const edit = (desk, ...edits) => desk.use("edit_slide_text", { edits });
const shapes = async (desk, slide) => (await desk.use("list_slide_shapes", { slide })).result;

for (const profile of ["365-windows", "web"]) {
  test(`only the differing words change, in a group too, and formatting stays (${profile})`, async ({ open }) => {
    const desk = await open(sample("pptx"), { profile });
    await edit(
      desk,
      { slide: "2", old_text: "rose by 18% in teh spring", new_text: "rose sharply by 19% in the spring" },
      { slide: "2", shape_id: "4", old_text: "a day", new_text: "a <day> & 😀" },
    );
    const original = slide(await readFile(sample("pptx")), 2);
    const expected = original
      .replace("rose by", "rose sharply by")
      .replace("18%", "19%")
      .replace("teh", "the")
      .replace("a day", "a &lt;day&gt; &amp; 😀");
    expect(slide(await desk.workbench.file(), 2)).toBe(expected);
    await desk.press("Undo");
    expect(slide(await desk.workbench.file(), 2)).toBe(original);
  });

  test(`a bullet is added and taken back (${profile})`, async ({ open }) => {
    const desk = await open(sample("pptx"), { profile });
    await edit(desk, { slide: "2", old_text: "on offer", new_text: "on offer\nRents are low" });
    expect(await shapes(desk, "2")).toContain("on offer\\nRents are low");
    await expectNoNewErrors(sample("pptx"), await desk.workbench.file());
    await desk.press("Undo");
    expect(slide(await desk.workbench.file(), 2)).toBe(slide(await readFile(sample("pptx")), 2));
  });
}

test("an empty placeholder is filled, at the position that it inherits", async ({ open }) => {
  const desk = await open(corpus("ph-unpopulated-placeholders.pptx"));
  await edit(desk, { slide: "1", shape_id: "2", old_text: "", new_text: "Plans" });
  expect(await shapes(desk, "1")).toContain('Title placeholder, at 36, 21.6, size 648 × 90: "Plans"');
});

test("a table cell in mixed formatting keeps it", async ({ open }) => {
  const mixed = (xml) =>
    xml.replace("Maya Lind</a:t></a:r>", 'Maya </a:t></a:r><a:r><a:rPr i="1"/><a:t>Lind</a:t></a:r>');
  const file = await altered(sample("pptx"), "ppt/slides/slide3.xml", mixed);
  const desk = await open(file);
  expect((await edit(desk, { slide: "3", old_text: "Maya", new_text: "Mia" })).result).toContain("imported again");
  expect((await saved(desk))[2].xml).toBe((await saved(file))[2].xml.replace("Maya", "Mia"));
});

test("what is unknown or ambiguous is an error that lists the candidates", async ({ open }) => {
  const desk = await open(sample("pptx"));
  expect(await shapes(desk, "4")).toMatch(/the deck has 3.\nThe slides are 1 \(id 256#/);
  expect((await edit(desk, { slide: "2", shape_id: "99", old_text: "a", new_text: "b" })).result).toContain(
    "Its shapes are 2 (",
  );
  expect((await edit(desk, { slide: "3", old_text: "Budget", new_text: "Cost" })).result).toContain(
    "slide 3, shape 2: Budget\nslide 3, shape 3, row 1, column 3: Budget",
  );
  expect((await edit(desk, { slide: "3", old_text: "Budget", new_text: "Cost", row: 1 })).result).toContain(
    'row 1, column 3: "Cost"',
  );
});

test(
  "Office 2024 edits a shape in place and a group by a copy, and says what it lacks",
  ALSO_IN_BROWSER,
  async ({ open }) => {
    const desk = await open(sample("pptx"), { profile: "2024" });
    expect(await desk.limitations()).toContain("does not let add-ins move slides");
    expect((await desk.context()).state).toMatch(/Slide size 960 × 540.*does not let add-ins.*"Why now"/s);
    const results = await desk.useAll([
      ["edit_slide_text", { edits: [{ slide: "2", old_text: "teh", new_text: "the" }] }],
      ["edit_slide_text", { edits: [{ slide: "2", old_text: "a day", new_text: "an hour" }] }],
      ["modify_presentation_structure", { operation: "move", slide: 1 }],
      ["render", { slide: 1 }],
    ]);
    expect(results.map((it) => it.result)).toEqual(
      [
        /document:\nslide 2, shape 3: .*in the spring/,
        /imported again.*an hour/s,
        /does not let add-ins move/,
        /no tool “render”/,
      ].map((it) => expect.stringMatching(it)),
    );
    await desk.press("Undo");
    expect(content(await saved(desk))).toEqual(content(await saved(sample("pptx"))));
  },
);

test("Office 2021 reads the file, and makes every change by a copy", async ({ open }) => {
  const desk = await open(sample("pptx"), { profile: "2021" });
  expect(await desk.limitations()).toContain("Every change replaces the slide with a copy");
  expect(await desk.context()).toMatchObject({ state: expect.stringContaining('"Why now"'), selection: undefined });
  await work(
    desk,
    ["edit_slide_text", { edits: [{ slide: "2", old_text: "teh", new_text: "the" }] }],
    ["build_slides", { position: 1, slides: [{ layout: "Title Only", title: "First", notes: "Hello" }] }],
  );
  expect((await saved(desk)).map((it) => it.texts[1] ?? it.notes)).toMatchObject({
    0: "Hello",
    2: "Sales rose by 18% in the spring",
  });
  await expectNoNewErrors(sample("pptx"), await desk.workbench.file());
  await desk.press("Undo");
  expect(content(await saved(desk))).toEqual(content(await saved(sample("pptx"))));
});

test("what the API can do is done in place, and a later edit to another shape outlives Undo", async ({ open }) => {
  const desk = await open(sample("pptx"), { mode: "accept" });
  const at = { slide: 2, left: 700, top: 5, width: 90, height: 20 };
  const format = {
    font: "Arial",
    font_size: 20,
    italic: true,
    underline: true,
    color: "#112233",
    align: "right",
    anchor: "bottom",
  };
  await work(
    desk,
    [
      "insert_slide_element",
      {
        elements: [
          { ...at, kind: "text_box", text: "⟦b⟧New⟦/b⟧ box" },
          { ...at, kind: "shape", shape: "star", text: "Hi", fill: "#FFEE00" },
          { ...at, kind: "line" },
        ],
      },
    ],
    [
      "insert_slide_element",
      {
        elements: [
          {
            slide: 1,
            kind: "table",
            top: 420,
            rows: [
              ["A", "B"],
              [1, 2],
            ],
          },
        ],
      },
    ],
    [
      "format_shape",
      {
        edits: [
          { slide: 2, shape_id: 8, ...format, outline: "#000000", outline_width: 3, rotation: 30 },
          { slide: 2, shape_id: 5, top: 380 },
        ],
      },
    ],
    ["arrange_shapes", { slide: 2, shape_ids: [7, 9], order: "back", group: true }],
    ["arrange_shapes", { slide: 2, shape_ids: [4], group: false }],
    ["remove_slide_element", { slide: 2, shape_id: 6 }],
    [
      "edit_slide_table",
      {
        slide: 3,
        shape_id: 3,
        lines: [
          { action: "delete_row", index: 2 },
          { action: "insert_column", index: 2 },
        ],
        cells: [{ row: 1, column: 2, text: "Due" }],
      },
    ],
    ["format_shape", { edits: [{ slide: 3, shape_id: 3, row: 1, fill: "#EEEEEE", bold: true }] }],
    ["edit_slide_text", { edits: [{ slide: 2, shape_id: 3, paragraphs: ["Sales ⟦i⟧fell⟦/i⟧", "⟦level 2⟧Sadly"] }] }],
    ["modify_presentation_structure", { operation: "change_layout", slide: 1, layout: "Title and Content" }],
    ["modify_presentation_structure", { operation: "move", slide: 1, position: 3 }],
  );
  const after = await saved(desk);
  expect(after.map((it) => [it.id, it.layout])).toEqual([
    ["257", "Title and Content"],
    ["258", "Title Only"],
    ["256", "Title and Content"],
  ]);
  expect(after[0].texts).toEqual(["New box", "Why now", "Sales fell", "Sadly", "300", "customers a day", "Hi"]);
  expect(after[0].xml).toMatch(
    /rot="1800000".*"star5".*"FFEE00".*<a:ln w="38100">.*anchor="b".*algn="r".*"112233".*"Arial"/,
  );
  expect(after[1].texts.slice(1, 8)).toEqual(["Item", "Due", "Owner", "Budget", "Equipment", "Tom Okafor", "$22,500"]);
  await expectNoNewErrors(sample("pptx"), await desk.workbench.file());
  await desk.workbench.ask("type", { ref: "2/2", text: "Costs" });
  await desk.press("Undo");
  const expected = (await saved(sample("pptx"))).map((it) => it.texts);
  expected[2][0] = "Costs";
  expect((await saved(desk)).map((it) => it.texts)).toEqual(expected);
});

test("the selection names its slide, shape and text, and a slide that a reply names is a link", async ({ open }) => {
  const desk = await open(sample("pptx"));
  await desk.workbench.ask("select", { ref: "2/3:morning queue" });
  expect((await desk.context()).selection).toContain(
    'Selected: slide 2.\nSelected on it: shape 3.\nSelected text: "morning queue"\nShape 3 ',
  );
  await desk.turn("Where?", [text("On Slide 3.")]);
  await desk.follow(desk.turnAt(1), "Slide 3");
  await expect.poll(async () => (await desk.workbench.stats()).selection).toBe("3");
});
