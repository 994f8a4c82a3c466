// An Undo or a Redo that is cut short between two writes that belong together is finished by one more press,
// and one that has no place left says so.

import { expect, never, test, text } from "../support/desk.js";
import { FRUIT, pressAndAnswer } from "../support/excel-objects.js";
import { done, f, state, valuesOf, workbook } from "../support/workbooks.js";

async function start(open) {
  const desk = await open(await workbook({ Data: FRUIT, Sums: [[f("Data!B2"), f("SUM(Data!B2:B4)")]] }), {
    mode: "accept",
  });
  // The errors that a deletion leaves go back to the model.
  desk.provider.improvise = () => text("That is meant.");
  return desk;
}

const status = async (desk) => (await desk.receipt()).lines[0].status;

/** Presses the button, and reloads the pane at the first batch that `isLost` picks. That batch never lands. */
async function pressAndReload(desk, button, isLost) {
  let isCut = false;
  await desk.intercept((body) => {
    isCut ||= isLost(body);
    return isCut ? never : undefined;
  });
  await desk.reverse(button);
  await expect.poll(() => isCut).toBe(true);
  await desk.intercept();
  await desk.reload();
  await expect.poll(() => status(desk)).not.toContain("Office has not answered");
}

const setsCells = (body) => /"ActionType":4,"Name":"(Formulas|Values)"/.test(body);

test("a Redo that is cut short while it rebuilds a sheet does not lose the user's cell", async ({ open }) => {
  const desk = await start(open);
  await done(desk, ["edit_sheets", { sheets: [{ name: "New", action: "add" }] }]);
  await desk.workbench.act({ do: "type", ref: "New!A2", text: "mine" }, { do: "format", ref: "New!B2", bold: true });
  const typed = await state(desk);
  await pressAndAnswer(desk, "Undo", "overwrite");
  await pressAndReload(desk, "Redo", setsCells);
  expect(await status(desk)).toBe("partly undone.");
  await desk.press("Redo");
  expect(await state(desk)).toEqual(typed);
  expect(await status(desk)).toBe("done.");
});

test("a sheet that is back, but not yet in its place, is not said to be redone", async ({ open }) => {
  const desk = await start(open);
  await done(desk, ["edit_sheets", { sheets: [{ name: "New", action: "add", position: 1 }] }]);
  const added = await state(desk);
  await desk.press("Undo");
  await pressAndReload(desk, "Redo", (body) => /"ActionType":4,"Name":"Position"/.test(body));
  expect(await status(desk)).toBe("partly undone.");
  await desk.press("Redo");
  expect(await state(desk)).toEqual(added);
});

/** Makes a call, and reloads the pane once the batch that has `marker` has landed without an answer. */
async function landAsPaneCloses(desk, call, marker) {
  let hasLanded = false;
  await desk.intercept(async (body) => {
    if (!body.includes(marker)) return undefined;
    await desk.workbench.ask("sync", JSON.parse(body));
    hasLanded = true;
    return never;
  });
  const replies = [{ calls: [call] }];
  desk.provider.improvise = () => replies.shift() ?? text("Done.");
  desk.provider.allowsRewriting = true;
  await desk.say("Go on");
  await expect.poll(() => hasLanded).toBe(true);
  await desk.intercept();
  await desk.reload();
  await expect.poll(() => status(desk)).toBe("done.");
}

test("the card shows the user's cells on a sheet that was added as the pane closed", async ({ open }) => {
  const desk = await start(open);
  await landAsPaneCloses(
    desk,
    { name: "edit_sheets", input: { sheets: [{ name: "New", action: "add" }] } },
    '"Name":"Add"',
  );
  await desk.workbench.act({ do: "type", ref: "New!A2", text: "mine" });
  await desk.reverse("Undo");
  expect(JSON.stringify(await desk.card())).toContain("mine");
  await desk.answer("reject");
});

test("the link of a row that landed while the pane was closed follows it", async ({ open }) => {
  const desk = await start(open);
  await landAsPaneCloses(desk, { name: "write_range", input: { range: "Data!A9", values: [["plum", 5]] } }, "plum");
  await desk.workbench.act({ do: "insert", ref: "Data!9:9" });
  await desk.follow(desk.turnAt(0), "Data!A9:B9");
  await expect.poll(async () => (await desk.workbench.stats()).selection).toBe("Data!A10:B10");
});

const DELETIONS = ["Data!2:3", "Data!A:A"].map((range) => ["delete_rows_columns", { range }]);

for (const deletion of DELETIONS) {
  test(`${deletion[1].range} that is back blank when the pane closes is filled, and not inserted again`, async ({
    open,
  }) => {
    const desk = await start(open);
    const before = await state(desk);
    await done(desk, deletion);
    const after = await state(desk);
    await pressAndReload(desk, "Undo", setsCells);
    expect(await status(desk)).toBe("partly undone.");
    for (const [button, expected, sentence] of [
      ["Undo", before, "undone."],
      ["Redo", after, "done."],
      ["Undo", before, "undone."],
    ]) {
      await desk.press(button);
      expect(await state(desk)).toEqual(expected);
      expect(await status(desk)).toBe(sentence);
    }
  });
}

for (const range of ["Data!B:B", "Data!4:4"])
  test(`${range}, the last line, that is back with only its neighbour's format is not said to be deleted`, async ({
    open,
  }) => {
    const desk = await start(open);
    await desk.workbench.act({ do: "format", ref: "Data!A1:A3", bold: true });
    const before = await state(desk);
    await done(desk, ["delete_rows_columns", { range }]);
    await pressAndReload(desk, "Undo", (body) => body.includes('"Insert"'));
    expect(await status(desk)).toBe("done.");
    await pressAndReload(desk, "Undo", (body) => setsCells(body) || body.includes("SetCellProperties"));
    expect(await status(desk)).toBe("partly undone.");
    await desk.press("Undo");
    expect(await state(desk)).toEqual(before);
  });

test("rows that are back with their cells, but not yet their names, are not said to be undone", async ({ open }) => {
  const desk = await start(open);
  await done(desk, ["edit_sheets", { names: [{ name: "Pears", refers_to: "Data!B2" }] }]);
  const before = await state(desk);
  await done(desk, DELETIONS[0]);
  await pressAndReload(desk, "Undo", (body) => /"ActionType":4,"Name":"Formula"/.test(body));
  expect(await status(desk)).toBe("partly undone.");
  await desk.press("Undo");
  expect(await state(desk)).toEqual(before);
});

test("what the user types in a row that is back blank is asked about", async ({ open }) => {
  const desk = await start(open);
  await done(desk, DELETIONS[0]);
  await pressAndReload(desk, "Undo", setsCells);
  await desk.workbench.act({ do: "type", ref: "Data!A2", text: "mine" });
  expect((await pressAndAnswer(desk, "Undo", "approve")).shown).toContain("mine");
  expect((await valuesOf(desk, "Data")).values).toEqual(FRUIT.with(1, ["mine", 3]));
  expect(await status(desk)).toBe("partly undone.");
});

test("rows that are back blank when Office stops taking batches are filled by the next Undo", async ({ open }) => {
  const desk = await start(open);
  const before = await state(desk);
  await done(desk, DELETIONS[0]);
  await desk.intercept(async (body) => {
    if (setsCells(body)) await desk.workbench.ask("faults", { cell_edit: true });
  });
  await desk.reverse("Undo");
  await expect.poll(() => status(desk)).toBe("only part of it may be in the document.");
  await desk.intercept();
  await desk.workbench.ask("faults", {});
  await desk.press("Undo");
  expect(await state(desk)).toEqual(before);
  await desk.press("Redo");
  await desk.press("Undo");
  expect(await state(desk)).toEqual(before);
});

for (const [what, call, isLost] of [
  [
    "a sheet's place",
    ["edit_sheets", { sheets: [{ name: "Data", action: "delete" }] }],
    /"ActionType":4,"Name":"Position"/,
  ],
  ["a formula's reference to rows", DELETIONS[0], /=Data!B2/],
])
  test(`${what} that is not back when a batch is lost is restored by the next Undo`, async ({ open }) => {
    const desk = await start(open);
    const before = await state(desk);
    await done(desk, call);
    const after = await state(desk);
    let answer;
    await desk.intercept((body) => {
      if (answer || !isLost.test(body)) return undefined;
      return new Promise((resolve) => {
        answer = resolve;
      });
    });
    await desk.reverse("Undo");
    await expect.poll(() => answer).toBeDefined();
    await desk.stop();
    await desk.card();
    answer({ reply: { Error: { Code: "GeneralException", Message: "The batch was lost." } } });
    await expect.poll(() => status(desk)).toBe("partly undone.");
    await desk.press("Undo");
    expect(await state(desk)).toEqual(before);
    await desk.press("Redo");
    expect(await state(desk)).toEqual(after);
  });

for (const call of [
  ["format_range", { range: "Data!A3:B3", bold: true }],
  ["clear_range", { range: "Data!B3" }],
]) {
  test(`Redo of ${call[0]} says that its row is gone`, async ({ open }) => {
    const desk = await start(open);
    await done(desk, call);
    await desk.press("Undo");
    await desk.workbench.act({ do: "delete", ref: "Data!3:3" });
    const before = await state(desk);
    const turn = await desk.reverse("Redo");
    expect(await desk.card()).toBeUndefined();
    expect((await desk.receipt(turn)).alert).toContain("cannot be found any more");
    expect(await status(desk)).toBe("undone.");
    expect(await state(desk)).toEqual(before);
  });
}

const GAPPED = [["Name", "Town", "Units"], ["pear", "Oslo", 4], [], [], ["fig", "Rome", 7], ["kiwi", "Bern", 9]];

for (const [range, action] of [
  ["Data!3:4", { do: "insert", ref: "Data!3:3" }],
  ["Data!5:5", { do: "delete", ref: "Data!B:B" }],
]) {
  test(`${range}, whose deletion never landed, is not inserted after ${action.do} ${action.ref}`, async ({ open }) => {
    const desk = await open(await workbook({ Data: GAPPED }), { mode: "accept" });
    let isCut = false;
    await desk.intercept((body) => {
      isCut ||= body.includes('"Name":"Delete"');
      return isCut ? never : undefined;
    });
    const replies = [{ calls: [{ name: "delete_rows_columns", input: { range } }] }];
    desk.provider.improvise = () => replies.shift() ?? text("Done.");
    desk.provider.allowsRewriting = true;
    await desk.say("Go on");
    await expect.poll(() => isCut).toBe(true);
    await desk.intercept();
    await desk.workbench.act(action);
    await desk.reload();
    await expect.poll(() => status(desk)).toMatch(/^not done/);
  });
}
