// Faults in slides, and faults of PowerPoint.

import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { body, box, content, deck, group, picture, run, saved, solid, table, title, work } from "../support/decks.js";
import { ALSO_IN_BROWSER, expect, test } from "../support/desk.js";
import { altered, corpus, expectNoNewErrors } from "../support/files.js";

const coloured = (colour, attributes = "") => [run("Some words", attributes, solid(colour))];
const SPOT = [100, 200, 300, 60];
const PALE = '<a:lumMod val="20000"/><a:lumOff val="80000"/>';
const xml = (slide, from, to) => ["edit_slide_xml", { slide, edits: [{ old_xml: `>${from}<`, new_xml: `>${to}<` }] }];

test("verify_slides finds each planted fault, and nothing in their harmless twins", async ({ open }) => {
  const cases = [
    [
      /^Overlap: shape 4 .* under shape 5/,
      box(4, SPOT, "", solid("accent1")),
      box(5, [300, 230, 300, 60], "", solid("accent2")),
    ],
    [/^Overlap: .*text is covered/, box(4, SPOT, "Some words"), box(5, SPOT, "Other words")],
    [/^Overlap: shape 2 /, title("An inherited place"), picture(4, [70, 50, 100, 50])],
    [null, box(4, SPOT, "", solid("bg2")), box(5, [110, 210, 200, 40], "A label on its box")],
    [null, box(4, SPOT, "", solid("bg2")), box(5, [400, 200, 300, 60], "", solid("bg2"))],
    [/^Overlap/, box(4, [100, 250, 300, 20, 90], "", solid("bg2")), box(5, [200, 100, 100, 50], "", solid("bg2"))],
    [null, box(4, [100, 250, 300, 20, 90], "", solid("bg2")), box(5, [90, 240, 100, 50], "", solid("bg2"))],
    [/^Out of bounds: .*40 past the right edge/, box(4, [700, 200, 300, 60], "Wide")],
    [null, box(4, [660, 200, 300, 60], "Past 720 points, and still on the slide")],
    [/^Out of bounds: .*past the top edge/, box(4, [100, 20, 300, 20, 90], "", solid("bg2"))],
    [
      /^Out of bounds: shape 5 .*60 past the bottom/,
      group(4, [0, 400, 200, 200], [0, 0, 100, 100], box(5, [0, 50, 100, 50], "", solid("bg2"))),
    ],
    [null, group(4, [0, 400, 100, 100], [5000, 5000, 100, 100], box(5, [5000, 5000, 100, 50], "", solid("bg2")))],
    [/^Low contrast: .*#FFFFFF text on #F\w+:/, box(4, SPOT, coloured("bg1"), solid("accent1", PALE))],
    [null, box(4, SPOT, coloured("bg1"), solid("accent1"))],
    [/^Low contrast: .*3.54:1, where size 17 needs 4.5:1/, box(4, SPOT, coloured("888888", 'sz="1700"'))],
    [null, box(4, SPOT, coloured("888888", 'sz="1800"'))],
    [null, box(4, SPOT, coloured("888888", 'sz="1400" b="1"'))],
    [/^Low contrast: shape 5 .*on #3B2F2A/, box(4, SPOT, "", solid("tx2")), box(5, SPOT, "Dark on dark")],
    [
      /^Low contrast: shape 2 .*#242424 text on #1F4E79/,
      { shapes: [title("Inherited ink")], background: solid("accent3") },
    ],
    [/^Low contrast: .*row 1, column 1/, table(4, SPOT, [[coloured("accent1")]])],
    [/^Not judged: shape 5 .*picture/, picture(4, [50, 150, 400, 200]), box(5, SPOT, coloured("bg1"))],
    [/^Overflow \(an estimate\): shape 3 /, body(Array(14).fill("A line"))],
    [null, body(Array(9).fill("A line"))],
    [/^Overflow \(an estimate\): shape 4 /, box(4, SPOT, "Many words that wrap. ".repeat(8))],
    [/^Overflow .*past the bottom edge/, table(4, [100, 470, 200, 40], [["A"], ["Many words that wrap. ".repeat(4)]])],
    [/^Empty placeholder: shape 3 /, body("")],
  ];
  const desk = await open(await deck(cases.map(([, ...shapes]) => (shapes[0].shapes ? shapes[0] : { shapes }))));
  const [result] = await work(desk, ["verify_slides", {}]);
  const found = cases.map((_, at) =>
    [...result.matchAll(new RegExp(`^Slide ${at + 1}: (.*)`, "gm"))].map((it) => it[1]),
  );
  expect(found).toEqual(cases.map(([fault]) => (fault ? [expect.stringMatching(fault)] : [])));
});

test("the standard layouts have no overlap and no low contrast, and a model can look at one", async ({ open }) => {
  const desk = await open(corpus("layouts.pptx"));
  const [result] = await work(desk, ["verify_slides", {}], ["render", { slide: 2 }]);
  expect(result).toMatch(/^Checked 1\d slides/);
  expect(result).not.toMatch(/Overlap|Low contrast/);
  expect(desk.provider.requests.at(-1).raw).toContain("data:image/png;base64,iVBOR");
});

test("the checker tells the model of a fault that its turn brought and left, and of no other", async ({ open }) => {
  const desk = await open(
    await deck([{ shapes: [title("Old"), box(4, SPOT, "Short"), box(5, [900, 300, 200, 40], "Off")] }]),
    { mode: "accept" },
  );
  const move = (left) => ["format_shape", { edits: [{ slide: 1, shape_id: 4, left }] }];
  const mended = await work(desk, move(-50), move(90));
  expect([mended[0], mended.findings]).toEqual([expect.stringContaining("Out of bounds: shape 4"), ""]);
  const { findings } = await work(
    desk,
    [
      "edit_slide_text",
      { edits: [{ slide: 1, old_text: "Short", new_text: "Far too many words. ".repeat(9).trim() }] },
    ],
    xml(1, "Old", "New"),
  );
  expect(findings).toContain("Slide 1: Overflow (an estimate): shape 4");
  expect(findings).not.toContain("shape 5");
  const built = await work(desk, [
    "build_slides",
    { slides: [{ layout: "Title and Content", title: "New", texts: ["• Typed"] }] },
  ]);
  expect(built.findings).toMatch(/slide 2, shape 3 now has a typed bullet/);
});

for (const profile of ["2024", "365-windows"]) {
  test(`a group, a picture and a table do not break reading (${profile})`, async ({ open }) => {
    const pair = group(
      6,
      [500, 200, 200, 100],
      [0, 0, 100, 100],
      box(7, [0, 0, 100, 50], "One"),
      box(8, [0, 50, 100, 50], "Two"),
    );
    const desk = await open(
      await deck([{ shapes: [title("All"), picture(4, [0, 0, 40, 20]), table(5, SPOT, [["Cell"]]), pair] }]),
      { profile },
    );
    expect((await work(desk, ["list_slide_shapes", { slide: 1 }]))[0].split("\n").slice(1)).toEqual([
      'Shape 2 “Placeholder 2”, Title placeholder, at 60, 30, size 840 × 90: "All"',
      "Shape 4 “Logo 4”, Picture, at 0, 0, size 40 × 20",
      "Shape 5 “table 5”, Table, at 100, 200, size 300 × 60:",
      '  row 1: "Cell"',
      "Shape 6 “Group 6”, Group, at 500, 200, size 200 × 100",
      'Shape 7 “Box 7”, TextBox in group 6, at 500, 200, size 200 × 50: "One"',
      'Shape 8 “Box 8”, TextBox in group 6, at 500, 250, size 200 × 50: "Two"',
    ]);
  });
}

const three = () =>
  deck([
    { shapes: [title("One")] },
    { shapes: [title("Two"), box(9, SPOT, "Words")], tag: "finance", notes: "Spoken", animated: 9 },
    { shapes: [title("Three")], notes: "Last" },
  ]);

test(
  "an import keeps tags and notes, and the journal follows the new ids, after a reload too",
  ALSO_IN_BROWSER,
  async ({ open }) => {
    const file = await three();
    const desk = await open(file, { profile: "365-mac", mode: "accept" });
    await work(
      desk,
      ["edit_slide_text", { edits: [{ slide: 2, old_text: "Words", new_text: "Deeds" }] }],
      ["format_shape", { edits: [{ slide: 2, shape_id: 9, left: 5 }] }],
    );
    const [result] = await work(desk, xml(2, "Two", "Zwei"));
    const after = await saved(desk);
    expect(after.map((it) => [it.texts[0], it.tags, it.notes])).toEqual([
      ["One", [], ""],
      ["Zwei", ["finance"], "Spoken"],
      ["Three", [], "Last"],
    ]);
    expect(result).toContain(`its new id is ${after[1].id}#0. Run list_slide_shapes again`);
    await expectNoNewErrors(file, await desk.workbench.file());
    await desk.turn("undo", []);
    const receipts = await Promise.all([0, 1, 2].map((number) => desk.receipt(desk.turnAt(number))));
    expect(receipts.flatMap((receipt) => receipt.lines).filter((line) => line.isUndone)).toHaveLength(1);
    await desk.context();
    await desk.reload();
    await desk.follow(desk.turnAt(0), "Slide 2");
    await expect.poll(async () => (await desk.workbench.stats()).selection).toBe("2");
    expect((await desk.turn("undo", [])).notices).toEqual([expect.stringMatching(/^Undone: Format.*Edit 1 text/)]);
    const renumbered = content(await saved(file)).map((it) => ({ ...it, xml: it.xml.replaceAll('id="9"', 'id="3"') }));
    expect(content(await saved(desk))).toEqual(renumbered);
  },
);

test("a failure at any step of an import leaves each original slide in place, once", async ({ open }) => {
  const file = await three();
  const [desk, original] = [await open(file, { mode: "accept" }), await saved(file)];
  const input = { edits: [2, 3].map((slide) => ({ slide, shape_id: "notes", paragraphs: ["New"] })) };
  const attempt = async () => {
    const { status, result } = await desk.use("edit_slide_text", input);
    return { status, result, slides: await saved(desk) };
  };
  // The nth request to Office after the first insertion is sent fails, as if PowerPoint had refused it.
  let [countdown, hasBegun] = [0, false];
  await desk.intercept((sent) => {
    hasBegun ||= /InsertSlidesFromBase64/i.test(sent);
    const fails = hasBegun && /"ActionType":[234]/.test(sent) && countdown-- === 0;
    return fails ? { reply: { Error: { Code: "GeneralException", Message: "Refused." } } } : undefined;
  });
  for (const step of [0, 1, 2, 3]) {
    [countdown, hasBegun] = [step, false];
    const { status, result, slides } = await attempt();
    expect([step, status, result]).toEqual([
      step,
      "failed",
      expect.stringMatching(/Nothing was written|was taken back/),
    ]);
    expect(slides).toEqual(original);
  }

  // The copy arrives with other words than were sent.
  await desk.intercept((batch) => {
    const [sent] = batch.match(/UEsDB[\w+/=]+/) ?? [];
    if (!sent) return undefined;
    const parts = Object.entries(unzipSync(Buffer.from(sent, "base64"))).map(([name, bytes]) => [
      name,
      strToU8(strFromU8(bytes).replace(">Words<", "><")),
    ]);
    return { body: batch.replace(sent, Buffer.from(zipSync(Object.fromEntries(parts))).toString("base64")) };
  });
  expect(await attempt()).toEqual({
    status: "failed",
    result: expect.stringContaining("copy of slide 2 is not what was sent"),
    slides: original,
  });
  await desk.intercept(undefined);

  // No slide can be deleted, so the copies stay until Undo can take them.
  await desk.workbench.ask("faults", { fail_member: "Slide.delete" });
  const stuck = await attempt();
  expect([stuck.result, stuck.slides.map((it) => it.notes)]).toEqual([
    expect.stringContaining("Part of the change"),
    ["", "Spoken", "New", "Last", "New"],
  ]);
  await desk.workbench.ask("faults", {});
  await desk.press("Undo");
  expect(await saved(desk)).toEqual(original);

  // One original is deleted, and the next is not.
  await desk.workbench.ask("faults", { fail_write: { after: 1, times: 1 } });
  const half = await attempt();
  expect([half.result, content(half.slides)]).toEqual([expect.stringContaining("was taken back"), content(original)]);
  await expectNoNewErrors(file, await desk.workbench.file());
});

test("bad input is refused with its cause, and XML that reaches out asks even when edits are accepted", async ({
  open,
}) => {
  const file = await altered(await three(), "ppt/slides/slide1.xml", (it) =>
    it.replace("<a:p>", '<a:p><a:pPr algn="l"/>'),
  );
  const desk = await open(file, { mode: "accept" });
  const raw = (new_xml) => [
    "edit_slide_xml",
    { slide: 1, edits: [{ old_xml: '<p:cNvPr id="2" name="Placeholder 2"/>', new_xml }] },
  ];
  const series = [{ name: "S", values: [1] }];
  const cases = [
    [raw("<p:cNvPr>"), "not well-formed"],
    [raw('<p:cNvPr id="2" name=""><a:hlinkClick r:id="rId9"/></p:cNvPr>'), "relationship rId9"],
    [xml(1, "Nine", "Ten"), "occurs 0 times"],
    [["build_slides", { slides: [{ layout: "Agenda" }] }], "The layouts are “Title Slide”"],
    [["build_slides", { slides: [{ layout: "Title Only", texts: ["a"] }] }], "0 other text placeholders"],
    [["modify_presentation_structure", { operation: "move", slide: 1, position: 4 }], "from 1 to 3"],
    [["format_shape", { edits: [{ slide: 2, shape_id: 9, fill: "teal-ish" }] }], "is no colour"],
    [["format_shape", { edits: [{ slide: 2, shape_id: 9, width: -1 }] }], "no size is negative"],
    [["format_shape", { edits: [{ slide: 2, shape_id: 9, left: 100 }] }], "would change nothing"],
    [["arrange_shapes", { slide: 2, shape_ids: [2, 9], group: true }], "no placeholder"],
    [["edit_slide_table", { slide: 2, shape_id: 9, rows: [["a"]] }], "is no table"],
    [["edit_slide_chart", { slide: 1, kind: "bar", categories: ["a", "b"], series }], "1 values for 2 categories"],
    [["remove_slide_element", { slide: 2, shape_id: 5 }], "Its shapes are 2 ("],
  ];
  const calls = await desk.useAll(cases.map(([use]) => use));
  expect(calls.map((it) => it.result)).toEqual(cases.map(([, cause]) => expect.stringContaining(cause)));
  const { card, finish } = await desk.propose(
    ...raw('<p:cNvPr id="2" name=""><a:hlinkClick r:id="" action="ppaction://macro?name=Run"/></p:cNvPr>'),
  );
  expect(card.reaches).toContain("ppaction://macro?name=Run");
  await finish("reject");
  expect((await desk.workbench.stats()).writes).toBe(0);
});
