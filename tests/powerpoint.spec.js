import { readFile } from "node:fs/promises";
import { expect, test, text } from "./support/desk.js";
import { altered, corpus, expectNoNewErrors, part, sample, withRunsJoined } from "./support/files.js";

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

test("a table cell in mixed formatting is refused, not flattened", async ({ open }) => {
  const mixed = (xml) =>
    xml.replace("Maya Lind</a:t></a:r>", 'Maya </a:t></a:r><a:r><a:rPr i="1"/><a:t>Lind</a:t></a:r>');
  const desk = await open(await altered(sample("pptx"), "ppt/slides/slide3.xml", mixed));
  const { asked, result } = await edit(desk, { slide: "3", old_text: "Maya", new_text: "Mia" });
  expect([asked, result]).toEqual([
    false,
    expect.stringContaining("flatten the formatting of slide 3, shape 3, row 2, column 2"),
  ]);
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

test("Office 2024 lists every shape, names what it cannot read, and edits with an honest promise", async ({ open }) => {
  const desk = await open(sample("pptx"), { profile: "2024" });
  expect((await desk.context()).state).toContain('"Why now"');
  expect(await shapes(desk, "2")).toMatch(/in teh spring.*\nShape 4 .*Group.*does not give what it holds/);
  expect(await shapes(desk, "3")).toMatch(/Shape 3 .*does not give what it holds/);
  const { finish } = await desk.propose("edit_slide_text", {
    edits: [{ slide: "2", old_text: "teh", new_text: "the" }],
  });
  await expect(desk.pane.card).toContainText("Undo is approximate");
  expect((await finish("approve")).calls[0].result).toContain("in the spring");
});

test("a placeholder that holds a picture does not break its slide in Office 2024", async ({ open }) => {
  const desk = await open(corpus("layouts.pptx"), { profile: "2024" });
  expect(await shapes(desk, "9")).toMatch(/"Picture with Caption".*does not give what it holds/s);
});

test("Office 2021 is offered only the tools that work in it", async ({ open }) => {
  const desk = await open(sample("pptx"), { profile: "2021" });
  expect((await desk.use("get_presentation_structure", {})).result).toMatch(/3 slides. This version.*\nSlide 3, id /s);
  expect(desk.provider.requests[0].body.tools.map((tool) => tool.function.name)).toEqual([
    "get_presentation_structure",
    "ask_user_question",
    "export_document",
    "execute_office_js",
  ]);
  expect(await shapes(desk, "1")).toContain("There is no tool “list_slide_shapes” in this version of PowerPoint.");
});

test("the selection names its slide, shape and text, and a slide that a reply names is a link", async ({ open }) => {
  const desk = await open(sample("pptx"));
  await desk.workbench.ask("select", { ref: "2/3:morning queue" });
  expect((await desk.context()).selection).toContain(
    'Selected: slide 2.\nSelected on it: shape 3.\nSelected text: "morning queue"\nShape 3 ',
  );
  await desk.turn("Where?", [text("On Slide 3.")]);
  await desk.pane.button("Slide 3").click();
  await expect.poll(async () => (await desk.workbench.stats()).selection).toBe("3");
});
