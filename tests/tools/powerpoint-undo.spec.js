// Undo, Redo, Approve and links in a deck that the user, or a later turn, has worked on since.

import {
  body,
  box,
  chart,
  content,
  deck,
  group,
  picture,
  run,
  saved,
  solid,
  table,
  title,
  work,
} from "../support/decks.js";
import { ALSO_IN_BROWSER, call, expect, test, text } from "../support/desk.js";
import { expectNoNewErrors } from "../support/files.js";

const STOCK = [
  ["Fruit", "Town", "Paid"],
  ["pear", "Rome", "no"],
  ["pear", "Rome", "yes"],
  ["fig", "Oslo", "no"],
];

const talk = () =>
  deck([
    { shapes: [title("Plans"), body(["Open teh shop", "Hire four people", "Keep costs flat"])], notes: "Say hello" },
    {
      shapes: [
        title("Risks"),
        box(4, [100, 200, 200, 60], "Rents keep rising", solid("FFEEDD")),
        box(5, [400, 200, 200, 60], [run("Suppliers are ") + run("late", 'i="1"')]),
        picture(6, [900, 0, 40, 20]),
        group(
          7,
          [100, 400, 400, 100],
          [0, 0, 200, 100],
          box(8, [0, 0, 90, 100], "Left"),
          box(9, [110, 0, 90, 100], "Right"),
        ),
      ],
    },
    {
      shapes: [title("Stock"), table(4, [60, 130, 390, 160], STOCK), chart(5, [500, 130, 400, 300])],
      chart: { name: "Sales", categories: ["North", "South"], values: [1, 2] },
    },
    { shapes: [title("Thanks to all")] },
  ]);

const reword = (slide, old_text, new_text, more) => [
  "edit_slide_text",
  { edits: [{ slide, old_text, new_text, ...more }] },
];
const rewrite = (slide, shape_id, ...paragraphs) => ["edit_slide_text", { edits: [{ slide, shape_id, paragraphs }] }];
const format = (slide, shape_id, how) => ["format_shape", { edits: [{ slide, shape_id, ...how }] }];
const arrange = (shape_ids, how) => ["arrange_shapes", { slide: 2, shape_ids, ...how }];
const remove = (slide, shape_id) => ["remove_slide_element", { slide, shape_id }];
const addBox = (words) => [
  "insert_slide_element",
  { elements: [{ slide: 4, kind: "text_box", text: words, left: 50, top: 300, width: 200, height: 40 }] },
];
const editTable = (how) => ["edit_slide_table", { slide: 3, shape_id: 4, ...how }];
const line = (action, index) => editTable({ lines: [{ action, index }] });
const figures = (values, more) => [
  "edit_slide_chart",
  { slide: 3, shape_id: 5, series: [{ name: "Sales", values }], ...more },
];
const structure = (operation, more) => ["modify_presentation_structure", { operation, ...more }];
const build = (position) => [
  "build_slides",
  { position, slides: [{ layout: "Title and Content", title: "New plan", texts: ["Ours"] }] },
];
const xml = (slide, old_xml, new_xml) => ["edit_slide_xml", { slide, edits: [{ old_xml, new_xml }] }];
const type = (ref, words, at) => ({ do: "type", ref, text: words, at });
const cutAndPaste = (slide, before) => [
  { do: "duplicate", ref: `${slide}` },
  { do: "delete", ref: `${slide}` },
  { do: "move", ref: `${slide}`, before },
];

/** An action is the user's. A call is a turn of ours, which stands for what the workbench's user cannot do. */
async function take(desk, steps) {
  for (const step of steps) await (Array.isArray(step) ? work(desk, step) : desk.workbench.act(step));
}

/** The deck as a reader has it. The API sets what it cannot unset, so fonts and places count as they come out. */
async function appearance(desk) {
  const { slides } = (await (await desk.workbench.ask("view")).json()).document;
  const file = content(await saved(desk));
  const words = ({ spans, level }) =>
    [
      level,
      ...spans.flatMap(({ text: own, bold, italic }) =>
        [...own].map((c) => `${c}${bold ? "*" : ""}${italic ? "/" : ""}`),
      ),
    ].join("");
  const shape = ({ kind, frame, fill, paragraphs, rows }) => ({
    kind,
    frame: Object.values(frame).map(Math.round).join(),
    fill,
    text: paragraphs?.map(words),
    rows,
  });
  return slides.map((slide, at) => {
    const { layout, notes, pictures, charts, texts } = file[at];
    return {
      layout,
      notes,
      pictures,
      texts,
      charts: charts.map(([own]) => own.match(/(?<=<c:v>|<a:t>)[^<]*/g)),
      shapes: slide.shapes.map(shape),
    };
  });
}

/** The deck once these steps, and no others, are taken. */
async function after(openHeadless, file, steps) {
  const desk = await openHeadless(file, { mode: "accept" });
  await take(desk, steps);
  const found = await appearance(desk);
  await desk.close();
  return found;
}

// Each case has our call and what is done afterwards. Undo must give the deck as if only the latter had happened, or the
// steps that are given in third place.
const MERGES = {
  "a move, and words typed into the shape": [format(2, 4, { left: 20 }), [type("2/4", " fast", "end")]],
  "a move to the side, and one downwards": [format(2, 4, { left: 20 }), [{ do: "place", ref: "2/4", top: 90 }]],
  "a placeholder's move, and its new width": [format(1, 2, { top: 5 }), [{ do: "place", ref: "1/2", width: 500 }]],
  "a fill, and a move": [format(2, 4, { fill: "accent2" }), [{ do: "place", ref: "2/4", left: 5 }]],
  "a member's move, and words in the other": [format(2, 8, { top: 300 }), [type("2/9", " side", "end")]],
  "a group's move, and words in a member": [format(2, 7, { top: 300 }), [type("2/9", " side", "end")]],
  "bold, and italics on one word": [format(2, 4, { bold: true }), [{ do: "format", ref: "2/4:keep", italic: true }]],
  "bold, and words that took it on": [format(2, 4, { bold: true }), [type("2/4", " fast", "end")]],
  "two bold words, and typing before them": [
    format(2, 4, { text: "keep rising", bold: true }),
    [type("2/4:Rents", "Our rents")],
  ],
  "a correction, and a sentence behind it": [reword(1, "teh", "the"), [type("1/3:shop", ". Today.", "end")]],
  "a correction, and a split paragraph": [reword(1, "teh", "the"), [{ do: "enter", ref: "1/3:shop", at: "start" }]],
  "a deleted word, and its paragraph moved": [
    reword(1, "four ", ""),
    [rewrite(1, 3, "Hire people", "Open teh shop", "Keep costs flat")],
    [rewrite(1, 3, "Hire four people", "Open teh shop", "Keep costs flat")],
  ],
  "a new bullet, and the user's behind it": [reword(1, "flat", "flat\nSell more"), [type("1/3", "\nMine", "end")]],
  "notes, and more of them": [reword(1, "hello", "goodbye", { shape_id: "notes" }), [type("1/notes", " twice", "end")]],
  "first notes, and words on the slide": [rewrite(2, "notes", "Spoken"), [type("2/4", " fast", "end")]],
  "XML, and words beside it": [xml(2, ">Rents keep", ">Fees keep"), [type("2/4", " fast", "end")]],
  "a cell, and another": [reword(3, "Oslo", "Bern"), [type("3/4/2,2", "Pisa")]],
  "a cell that then equals its neighbour, and a row above": [
    editTable({ cells: [{ row: 2, column: 3, text: "yes" }] }),
    [line("insert_row", 1)],
  ],
  "a cell, and a column before it": [reword(3, "Oslo", "Bern"), [line("insert_column", 1)]],
  "a deleted row, and a cell below": [line("delete_row", 2), [type("3/4/3,2", "Bern")], [type("3/4/4,2", "Bern")]],
  "a new column, and a cell beside it": [
    line("insert_column", 2),
    [type("3/4/4,3", "Bern")],
    [type("3/4/4,2", "Bern")],
  ],
  "a chart's figure, and another": [figures([7, 2]), [figures([7, 9])], [figures([1, 9])]],
  "a chart's figure, and its title": [
    figures([7, 2]),
    [["edit_slide_chart", { slide: 3, shape_id: 5, title: "Mine" }]],
  ],
  "a layout, and words": [
    structure("change_layout", { slide: 4, layout: "Title and Content" }),
    [type("4/2", "!", "end")],
  ],
  "the order of shapes, and a new one": [
    arrange([4], { order: "front" }),
    [{ do: "addShape", ref: "2", text: "Mine" }],
  ],
  "a new group, and words in a member": [arrange([4, 5], { group: true }), [type("2/4", " fast", "end")]],
  "a dissolved group, and a member's move": [arrange([7], { group: false }), [format(2, 8, { top: 300 })]],
  "a deleted picture, and words": [remove(2, 6), [type("2/4", " fast", "end")]],
  "a deleted shape, and one that takes its id": [remove(4, 2), [{ do: "addShape", ref: "4", text: "Mine" }]],
  "a new shape, and the user's": [addBox("Ours"), [{ do: "addShape", ref: "4", text: "Mine" }]],
  "a move, and the shape under another id": [format(2, 4, { left: 20 }), [xml(2, 'id="4"', 'id="40"')]],
  "a correction, and slides that come, go and move": [
    reword(2, "Rents", "Fees"),
    [
      { do: "insert", ref: "1", at: "start", text: "Mine" },
      { do: "delete", ref: "4" },
      { do: "move", ref: "3", before: 1 },
    ],
  ],
  "a correction, and its slide cut and pasted": [reword(2, "Rents", "Fees"), cutAndPaste(2, 1)],
  "a new slide that is cut and pasted": [build(5), cutAndPaste(5, 1), []],
  "a slide's move, and another's": [
    structure("move", { slide: 1, position: 3 }),
    [{ do: "move", ref: "4", before: 2 }],
    [{ do: "move", ref: "4", before: 3 }],
  ],
  "a deleted slide, and the one before it moved": [
    structure("delete", { slide: 3 }),
    [
      { do: "move", ref: "2", before: 1 },
      { do: "insert", ref: "1", at: "start", text: "Mine" },
    ],
  ],
};

for (const [name, [ours, later, alone = later]] of Object.entries(MERGES)) {
  test(`Undo keeps the later work, and Redo brings ours back: ${name}`, async ({ open, openHeadless }) => {
    const file = await talk();
    const expected = await after(openHeadless, file, alone);
    const desk = await open(file, { mode: "accept" });
    await take(desk, [ours, ...later]);
    const both = await appearance(desk);
    expect((await desk.press("Undo", desk.turnAt(0))).lines[0].status).toBe("undone.");
    expect(await appearance(desk)).toEqual(expected);
    expect((await desk.press("Redo", desk.turnAt(0))).lines[0].status).toBe("done.");
    expect(await appearance(desk)).toEqual(both);
  });
}

// Each case has our call, what is done afterwards, and what the card strikes out and puts in its place.
const COLLISIONS = {
  "a word": [reword(2, "Rents", "Fees"), [type("2/4:Fees", "Taxes")], ["Taxes"], ["Rents"]],
  "a position": [
    format(2, 4, { left: 20 }),
    [{ do: "place", ref: "2/4", left: 60 }],
    ["at 60, 200, size 200 × 60"],
    ["at 100, 200, size 200 × 60"],
  ],
  "a fill": [
    format(2, 4, { fill: "#112233" }),
    [{ do: "format", ref: "2/4", fill: "#00FF00" }],
    ["#00FF00"],
    ["#FFEEDD"],
  ],
  "a cell": [reword(3, "Oslo", "Bern"), [type("3/4/4,2", "Pisa")], ["Pisa"], ["Oslo"]],
  "a figure": [figures([7, 2]), [figures([8, 2])], ["8, 2"], ["1, 2"]],
  notes: [
    reword(1, "hello", "goodbye", { shape_id: "notes" }),
    [type("1/notes:goodbye", "thanks")],
    ["thanks"],
    ["hello"],
  ],
  "a slide's place": [
    structure("move", { slide: 1, position: 3 }),
    [structure("move", { slide: 3, position: 4 })],
    ["4"],
    ["1"],
  ],
  "our row": [
    line("insert_row", 2),
    [type("3/4/2,1", "plum")],
    ["at 60, 130, size 390 × 200", "plum |  | \n"],
    ["at 60, 130, size 390 × 160"],
  ],
  "our shape": [addBox("Ours"), [type("4/3", " and mine", "end")], ["changed since", " and mine"], ["deleted"]],
  "our slide": [build(2), [type("2/3", " and mine", "end")], ["changed since", " and mine"], ["deleted"]],
};

for (const [name, [ours, later, removed, added]] of Object.entries(COLLISIONS)) {
  const options = name === "our slide" ? ALSO_IN_BROWSER : {};
  test(
    `a card shows what both changed, and Redo brings back what was overwritten: ${name}`,
    options,
    async ({ open }) => {
      const file = await talk();
      const desk = await open(file, { mode: "accept" });
      const original = await appearance(desk);
      await take(desk, [ours, ...later]);
      const [both, turn] = [await appearance(desk), desk.turnAt(0)];
      for (const [answer, expected, status] of [
        ["approve", both, "left as it is."],
        ["overwrite", original, "undone."],
      ]) {
        await desk.reverse("Undo", turn);
        expect(await desk.card()).toMatchObject({ removed, added, slides: { before: [], after: [] } });
        await desk.answer(answer);
        expect(await desk.card()).toBeUndefined();
        expect([await appearance(desk), (await desk.receipt(turn)).lines[0].status]).toEqual([expected, status]);
      }
      await desk.press("Redo", turn);
      expect(await appearance(desk)).toEqual(both);
    },
  );
}

test("a turn's own later calls are no collision, and merged slides are valid", async ({ open }) => {
  const file = await talk();
  const desk = await open(file, { profile: "365-mac", mode: "accept" });
  const calls = [
    build(5),
    reword(5, "Ours", "Theirs"),
    line("insert_column", 2),
    figures([7, 2]),
    remove(2, 6),
    structure("move", { slide: 2, position: 1 }),
    structure("delete", { slide: "257#0" }),
  ];
  desk.provider.improvise = () => text("Done.");
  await desk.turn(
    "Go on",
    calls.map((use) => call(...use)),
  );
  await take(desk, [figures([7, 9], { slide: 2, shape_id: 4 }), type("2/3/4,3", "Bern")]);
  await desk.press("Undo", desk.turnAt(0));
  const slides = await saved(desk);
  expect(slides.map((it) => it.texts[0])).toEqual(["Plans", "Risks", "Stock", "Thanks to all"]);
  expect([slides[2].texts.slice(-3), slides[2].charts[0].cells.slice(-3)]).toEqual([
    ["fig", "Bern", "no"],
    ["1", "South", "9"],
  ]);
  await expectNoNewErrors(file, await desk.workbench.file());
});

test("what is gone, or is one of two copies, is named and not guessed", async ({ open }) => {
  const twice = [
    { do: "duplicate", ref: "2" },
    { do: "duplicate", ref: "2" },
    { do: "delete", ref: "2" },
  ];
  const replaced = [
    { do: "delete", ref: "4/2" },
    { do: "addShape", ref: "4", text: "Thanks to many" },
  ];
  for (const [ours, later, place] of [
    [reword(2, "Rents", "Fees"), twice, "Slide 2, Box 4"],
    [reword(4, "all", "many"), replaced, "Slide 4, Placeholder 2"],
    [reword(3, "Oslo", "Bern"), [line("delete_row", 4)], "Slide 3, table 4"],
    [structure("move", { slide: 1, position: 3 }), [{ do: "delete", ref: "3" }], "A slide that was moved"],
  ]) {
    const desk = await open(await talk(), { mode: "accept" });
    await take(desk, [ours, ...later]);
    const before = await appearance(desk);
    await desk.reverse("Undo", desk.turnAt(0));
    expect(await desk.card()).toBeUndefined();
    const { alert, lines } = await desk.receipt(desk.turnAt(0));
    expect([alert, lines[0].status]).toEqual([
      `Cannot undo: ${place} cannot be found any more, or not for certain.`,
      "done.",
    ]);
    expect(await appearance(desk)).toEqual(before);
    await desk.close();
  }
});

test("a new shape is not taken for a deleted one whose id and default name it has", async ({ open }) => {
  const desk = await open(await talk(), { mode: "accept" });
  const mine = { do: "addShape", ref: "4", text: "Mine", left: 300, top: 100 };
  await take(desk, [addBox("Our words"), reword(4, "Our ", ""), { do: "delete", ref: "4/3" }, mine]);
  await desk.reverse("Undo", desk.turnAt(1));
  expect(await desk.card()).toBeUndefined();
  expect((await desk.receipt(desk.turnAt(1))).alert).toContain("cannot be found any more");
  expect((await saved(desk))[3].texts).toEqual(["Thanks to all", "Mine"]);
});

test("of two neighbours that change places, the one that was named is moved and linked to", async ({ open }) => {
  for (const [slide, position, titles] of [
    [2, 3, ["Plans", "Mine", "Stock", "Risks", "Thanks to all"]],
    [3, 2, ["Plans", "Stock", "Risks", "Mine", "Thanks to all"]],
  ]) {
    const desk = await open(await talk());
    const { finish } = await desk.propose(...structure("move", { slide, position }));
    await desk.workbench.act({ do: "insert", ref: "2", at: "end", text: "Mine" });
    await finish("approve");
    expect((await saved(desk)).map((it) => it.texts[0])).toEqual(titles);
    await desk.follow(desk.turnAt(0), "The order of the slides");
    await expect.poll(async () => (await desk.workbench.stats()).selection).toBe(slide === 2 ? "4" : "2");
    await desk.close();
  }
});

// Each case has our call, and what the user does while its card is open.
const WHILE_THE_CARD_IS_OPEN = {
  "notes, and words on the slide": [rewrite(2, "notes", "Spoken"), type("2/4", " fast", "end")],
  "XML, and a new shape": [xml(2, ">Rents keep", ">Fees keep"), { do: "addShape", ref: "2", text: "Mine" }],
  "a correction, and words before it": [reword(1, "teh", "the"), type("1/3", "Now: ", "start")],
  "a new shape, and one that takes its id": [addBox("Ours"), { do: "addShape", ref: "4", text: "Mine" }],
  "a bold shape, and a word typed over": [format(4, 2, { bold: true }), type("4/2:all", "you")],
  "a bold word, and its neighbour typed over": [format(4, 2, { text: "to", bold: true }), type("4/2:all", "you")],
  "a bold word, and another paragraph": [format(1, 3, { text: "Open", bold: true }), type("1/3:four", "all ", "start")],
  "a cell, and bold in it": [reword(3, "Oslo", "Oslo West"), { do: "format", ref: "3/4/4,2:Os", bold: true }],
};

for (const [name, [ours, action]] of Object.entries(WHILE_THE_CARD_IS_OPEN)) {
  test(`Approve keeps what was done while the card was open: ${name}`, async ({ open, openHeadless }) => {
    const file = await talk();
    const expected = await after(openHeadless, file, [ours, action]);
    const desk = await open(file);
    const { finish } = await desk.propose(...ours);
    await desk.workbench.act(action);
    desk.provider.improvise = () => text("Done.");
    expect((await finish("approve")).calls[0].status).toBe("done");
    expect(await appearance(desk)).toEqual(expected);
  });
}

test("Approve refuses to format words that were typed over while the card was open", async ({ open }) => {
  const desk = await open(await talk());
  for (const [ours, action] of [
    [format(4, 2, { text: "all", bold: true }), type("4/2:all", "you")],
    [format(1, 3, { text: "Hire four people", italic: true }), type("1/3:four", "ten")],
    [format(3, 4, { text: "Oslo", bold: true }), type("3/4/4,2:Oslo", "Bern")],
    [format(2, 8, { text: "Left", fill: "#FF0000" }), type("2/8:Left", "Leftover")],
  ]) {
    const { finish } = await desk.propose(...ours);
    await desk.workbench.act(action);
    const theirs = await appearance(desk);
    expect((await finish("approve")).calls[0].result, action.ref).toContain("changed in the meantime");
    expect(await appearance(desk)).toEqual(theirs);
  }
});

test("Approve finds a new slide's place again, and refuses to delete what was worked on", async ({ open }) => {
  const desk = await open(await talk());
  const approve = async (use, action) => {
    const { finish } = await desk.propose(...use);
    await desk.workbench.act(action);
    return (await finish("approve")).calls[0].result;
  };
  const refusal = expect.stringContaining("changed in the meantime");
  expect(await approve(structure("delete", { slide: 4 }), type("4/2", "!", "end"))).toEqual(refusal);
  expect(await approve(remove(2, 4), type("2/4", "!", "end"))).toEqual(refusal);
  await approve(build(3), { do: "delete", ref: "1" });
  expect((await saved(desk)).map((it) => it.texts[0])).toEqual(["Risks", "New plan", "Stock", "Thanks to all!"]);
});

test("a link follows its slide, and says when that is gone", async ({ open }) => {
  const desk = await open(await talk(), { mode: "accept" });
  await desk.turn("Go on", [call(...reword(2, "Rents", "Fees")), text("See slide 3.")]);
  const expectLeadsTo = async (label, slide) => {
    await desk.follow(desk.turnAt(0), label);
    await expect.poll(async () => (await desk.workbench.stats()).selection).toBe(slide);
  };
  await desk.workbench.act({ do: "insert", ref: "1", at: "start", text: "Mine" });
  await expectLeadsTo("slide 3", "4");
  await desk.workbench.act(...cutAndPaste(3, 1));
  await expectLeadsTo("Slide 2, Box 4", "1");
});

test("numbers that an earlier call of the reply, or the user, has shifted are refused", async ({ open }) => {
  const desk = await open(await talk(), { mode: "accept" });
  desk.provider.improvise = () => text("Done.");
  const results = async (...uses) => (await desk.useAll(uses)).map((it) => (it.status === "done" ? "done" : it.result));
  const shifted = (words) => expect.stringContaining(words);
  expect(
    await results(
      line("delete_row", 3),
      line("delete_row", 4),
      format(3, 4, { row: 3, bold: true }),
      format(3, 4, { row: 1, italic: true }),
      reword(3, "Oslo", "Bern"),
    ),
  ).toEqual(["done", shifted("shifted row 4"), shifted("shifted row 3"), "done", "done"]);
  expect(
    await results(
      structure("delete", { slide: 2 }),
      structure("delete", { slide: 3 }),
      build(4),
      structure("move", { slide: 1, position: 2 }),
      reword(1, "teh", "the"),
      reword("258#0", "Stock", "Goods"),
    ),
  ).toEqual([
    "done",
    shifted("what was slide 3 is slide 2 now.\nIts id is 258#0"),
    shifted("new numbers"),
    shifted("what was slide 2 is deleted"),
    "done",
    "done",
  ]);

  // The user adds a slide while the model writes its reply.
  let release;
  const until = new Promise((resolve) => {
    release = resolve;
  });
  const asked = desk.provider.requests.length;
  desk.provider.script({ ...call(...structure("delete", { slide: 1 })), text: "Deleting.", until });
  const turn = await desk.say("Go on");
  await expect.poll(() => desk.provider.requests.length).toBeGreaterThan(asked);
  await desk.workbench.act({ do: "insert", ref: "1", at: "start", text: "Mine" });
  release();
  expect((await desk.ended(turn)).calls[0].result).toContain("what was slide 1 is slide 2 now");
  expect((await saved(desk)).map((it) => it.texts[0])).toEqual(["Mine", "Plans", "Goods", "Thanks to all"]);
});
