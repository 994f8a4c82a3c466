// Writes to a deck that are stopped or cut off, and those that PowerPoint makes otherwise than it was told.

import { box, content, deck, jump, saved, table, title } from "../support/decks.js";
import { call, expect, never, test, text } from "../support/desk.js";

const SPOT = [100, 200, 300, 60];
const three = () =>
  deck(["One", "Two", "Three"].map((name) => ({ shapes: [title(name), box(4, SPOT, "Some words")] })));
const NOTES = [
  "edit_slide_text",
  { edits: [1, 2, 3].map((slide) => ({ slide, shape_id: "notes", paragraphs: ["Said"] })) },
];
const INSERTION = /InsertSlidesFromBase64/i;
const DELETION = /"Name":"Delete"/i;
const outline = async (desk) => (await saved(desk)).map((it) => `${it.texts[0]}${it.notes && `: ${it.notes}`}`);
const status = async (desk) => (await desk.receipt(desk.turnAt(0))).lines[0]?.status;

/** Runs `act` just before the nth batch that matches goes to Office. */
function before(desk, pattern, nth, act) {
  let left = nth;
  return desk.intercept(async (body) => (pattern.test(body) && --left === 0 ? act(body) : undefined));
}

const stopping = (desk) => async () => void (await desk.stop());

function start(desk, use) {
  desk.provider.script(call(...use));
  desk.provider.improvise = () => text("Done.");
  return desk.say("Go on");
}

for (const nth of [1, 2, 3]) {
  test(`Stop in notes for three slides leaves no spare slide (at insertion ${nth})`, async ({ open }) => {
    const file = await three();
    const desk = await open(file, { mode: "accept" });
    await before(desk, INSERTION, nth, stopping(desk));
    await start(desk, NOTES);
    await expect.poll(() => status(desk)).toBe("not done. Stopped. Nothing was written.");
    expect(await saved(desk)).toEqual(await saved(file));
  });
}

test("Stop in the Undo of notes leaves them, and Undo can be pressed again", async ({ open }) => {
  const desk = await open(await three(), { mode: "accept" });
  await desk.use(...NOTES);
  let hasStopped = false;
  await before(desk, INSERTION, 2, async () => {
    await desk.stop();
    hasStopped = true;
  });
  await desk.reverse("Undo");
  await expect.poll(async () => hasStopped && status(desk)).toBe("done.");
  expect(await outline(desk)).toEqual(["One: Said", "Two: Said", "Three: Said"]);
  await desk.press("Undo");
  expect(await outline(desk)).toEqual(["One", "Two", "Three"]);
});

test("a long write stops between batches, and its receipt and Undo know how far it got", async ({ open }) => {
  const rows = Array.from({ length: 25 }, (_, row) =>
    Array.from({ length: 10 }, (_, column) => `old ${row}.${column}`),
  );
  const file = await deck([{ shapes: [table(4, SPOT, rows)] }]);
  const desk = await open(file, { mode: "accept" });
  await before(desk, /new 0\.0/, 1, stopping(desk));
  await start(desk, ["edit_slide_text", { edits: [{ slide: 1, old_text: "old", new_text: "new", all: true }] }]);
  await expect.poll(() => status(desk)).toBe("only part of it is in the document.");
  expect((await saved(desk))[0].texts.filter((it) => it.startsWith("new"))).toHaveLength(200);
  await desk.press("Undo");
  expect(await saved(desk)).toEqual(await saved(file));
});

for (const [moment, pattern, nth, expected, slides] of [
  [
    "between the insertions",
    INSERTION,
    3,
    "not done. The pane was closed before it was written.",
    ["One", "Two", "Three"],
  ],
  [
    "before the originals go",
    DELETION,
    1,
    "not done. The pane was closed before it was written.",
    ["One", "Two", "Three"],
  ],
]) {
  test(`a reload ${moment} leaves no spare slide`, async ({ open }) => {
    const desk = await open(await three(), { mode: "accept" });
    let isCut = false;
    await before(desk, pattern, nth, () => {
      isCut = true;
      return never;
    });
    await start(desk, NOTES);
    await expect.poll(() => isCut).toBe(true);
    await desk.reload();
    await expect.poll(() => status(desk)).toBe(expected);
    expect(await outline(desk)).toEqual(slides);
  });
}

test("slides that were added as the pane was closed are found, and can be undone", async ({ open }) => {
  const desk = await open(await three(), { mode: "accept" });
  let isCut = false;
  await before(desk, INSERTION, 1, async (body) => {
    await desk.workbench.ask("sync", JSON.parse(body));
    isCut = true;
    return never;
  });
  await start(desk, [
    "build_slides",
    { position: 2, slides: ["A", "B"].map((name) => ({ layout: "Title Only", title: name })) },
  ]);
  await expect.poll(() => isCut).toBe(true);
  await desk.reload();
  await expect.poll(() => status(desk)).toBe("done.");
  await desk.workbench.act({ do: "insert", ref: "2", at: "start", text: "Mine" });
  await desk.press("Undo");
  expect(await outline(desk)).toEqual(["One", "Mine", "Two", "Three"]);
});

for (const [batch, expected, slides] of [
  [INSERTION, "not done.", ["One", "Two", "Three"]],
  [DELETION, "done.", ["One", "Two", "Three", "Three"]],
])
  test(`the duplicate of a slide with a link is ${expected.slice(0, -1)}, as the pane was closed`, async ({ open }) => {
    const link = (name) => (name === "Three" ? [box(4, SPOT, [jump("Back", 1)])] : []);
    const file = await deck(["One", "Two", "Three"].map((name) => ({ shapes: [title(name), ...link(name)] })));
    const desk = await open(file, { mode: "accept" });
    let isCut = false;
    await before(desk, batch, 1, async (body) => {
      await desk.workbench.ask("sync", JSON.parse(body));
      isCut = true;
      return never;
    });
    await start(desk, ["modify_presentation_structure", { operation: "duplicate", slide: 3 }]);
    await expect.poll(() => isCut).toBe(true);
    await desk.reload();
    await expect.poll(() => status(desk)).toMatch(new RegExp(`^${expected}`));
    expect(await outline(desk)).toEqual(slides);
    if (expected === "done.") await desk.press("Undo");
    expect((await saved(desk)).map((slide) => slide.jumps)).toEqual([[], [], [1]]);
  });

for (const after of [1, 2, 3])
  test(`a row that fails to come back costs no row that begins alike (after ${after} writes)`, async ({ open }) => {
    const rows = ["Fruit Town", "pear Rome", "pear Kyiv", "pear Bern"].map((row) => row.split(" "));
    const desk = await open(await deck([{ shapes: [table(4, SPOT, rows)] }]), { mode: "accept" });
    await desk.use("edit_slide_table", { slide: 1, shape_id: 4, lines: [{ action: "delete_row", index: 2 }] });
    await desk.workbench.ask("faults", { fail_write: { after, times: 2 } });
    await desk.reverse("Undo");
    await desk.card();
    expect((await saved(desk))[0].texts.slice(-4)).toEqual(["pear", "Kyiv", "pear", "Bern"]);
  });

test("shapes that got new ids as the pane was closed are known, also once the user has changed them", async ({
  open,
}) => {
  const file = await deck([{ shapes: [box(9, SPOT, "Some words"), box(2, [0, 0, 90, 40], "Others")] }]);
  const desk = await open(file, { mode: "accept", profile: "365-mac" });
  await desk.use("format_shape", { edits: [{ slide: 1, shape_id: 9, left: 20 }] });
  let isCut = false;
  await before(desk, DELETION, 1, async (body) => {
    await desk.workbench.ask("sync", JSON.parse(body));
    isCut = true;
    return never;
  });
  await start(desk, ["edit_slide_text", { edits: [{ slide: 1, shape_id: "notes", paragraphs: ["Said"] }] }]);
  await expect.poll(() => isCut).toBe(true);
  await desk.reload();
  await expect.poll(async () => (await desk.receipt(desk.turnAt(1))).lines[0]?.status).toBe("done.");
  await desk.workbench.act({ do: "type", ref: "1/2", text: "Mine" }, { do: "place", ref: "1/2", top: 5 });
  expect((await desk.press("Undo", desk.turnAt(0))).lines[0].status).toBe("undone.");
  const [{ texts, xml }] = await saved(desk);
  expect([texts, xml]).toEqual([["Mine", "Others"], expect.stringContaining('<a:off x="1270000" y="63500"')]);
});

test("an import gives way to what the user does while it runs", async ({ open }) => {
  for (const [action, slides] of [
    [{ do: "type", ref: "2/2", text: "Mine" }, ["One", "Mine", "Three"]],
    [{ do: "insert", ref: "1", at: "end", text: "Mine" }, ["One", "Mine", "Two", "Three"]],
  ]) {
    const desk = await open(await three(), { mode: "accept" });
    await before(desk, INSERTION, 3, async () => void (await desk.workbench.act(action)));
    expect((await desk.use(...NOTES)).result).toContain("Nothing was written.");
    expect(await outline(desk)).toEqual(slides);
    await desk.close();
  }
});

test("what the user types during a write is not taken for ours", async ({ open }) => {
  const desk = await open(await three(), { mode: "accept" });
  const typing = { do: "type", ref: "1/4", at: "end", text: " more" };
  await before(desk, /"Name":"Left"/i, 1, async () => void (await desk.workbench.act(typing)));
  await desk.use("format_shape", { edits: [{ slide: 1, shape_id: 4, left: 20 }] });
  await desk.press("Undo");
  const [{ texts, xml }] = await saved(desk);
  expect([texts, xml]).toEqual([["One", "Some words more"], expect.stringContaining('<a:off x="1270000"')]);
});

test("a spare copy that cannot be deleted is on the receipt, is the user's once they work on it, and is not redone", async ({
  open,
}) => {
  const stuck = async () => {
    const desk = await open(await three(), { mode: "accept" });
    await desk.workbench.ask("faults", { fail_member: "Slide.delete" });
    await desk.use("edit_slide_text", { edits: [{ slide: 1, shape_id: "notes", paragraphs: ["Said"] }] });
    await desk.workbench.ask("faults", {});
    expect((await desk.receipt()).lines).toMatchObject([
      { status: "only part of it is in the document.", places: ["Spare copies of slides"] },
    ]);
    return desk;
  };
  const untouched = await stuck();
  await untouched.press("Undo");
  expect((await untouched.turn("redo", [])).notices).toEqual([
    "There is nothing to redo: that change only left spare copies of slides.",
  ]);
  await untouched.close();

  const desk = await stuck();
  await desk.workbench.act({ do: "type", ref: "2/2", text: "Mine" });
  await desk.turn("undo", [], "overwrite");
  expect(await outline(desk)).toEqual(["One", "Two", "Three"]);
  await desk.turn("redo", []);
  expect(await outline(desk)).toEqual(["One", "Mine: Said", "Two", "Three"]);
});

for (const [name, use, from, to, difference] of [
  [
    "another word",
    ["edit_slide_text", { edits: [{ slide: 1, old_text: "words", new_text: "deeds" }] }],
    '"deeds"',
    '"seeds"',
    'Slide 1, Box 4 reads "Some seeds" instead of "Some deeds".',
  ],
  [
    "another colour",
    ["format_shape", { edits: [{ slide: 1, shape_id: 4, fill: "#112233" }] }],
    "#112233",
    "#445566",
    "Slide 1, Box 4, fill: #445566 instead of #112233.",
  ],
]) {
  test(`both are told when PowerPoint writes ${name}, and Undo takes that back`, async ({ open }) => {
    const file = await three();
    const desk = await open(file, { mode: "accept" });
    await before(desk, new RegExp(from), 1, (body) => ({ body: body.replace(from, to) }));
    desk.provider.improvise = () => text("Done.");
    expect((await desk.use(...use)).result).toContain(difference);
    expect(JSON.stringify((await desk.receipt()).lines[0].details)).toContain(JSON.stringify(difference));
    await desk.press("Undo");
    expect(content(await saved(desk))).toEqual(content(await saved(file)));
  });
}

test("a property that PowerPoint leaves as it was is not called done", async ({ open }) => {
  const desk = await open(await three(), { mode: "accept" });
  await before(desk, /"Name":"Left"/i, 1, (body) => ({ body: body.replace("[23]", "[100]") }));
  const { result } = await desk.use("format_shape", { edits: [{ slide: 1, shape_id: 4, left: 23, bold: true }] });
  expect([result, await status(desk)]).toEqual([
    expect.stringContaining("Office left 1 place unchanged"),
    "only part of it is in the document.",
  ]);
});
