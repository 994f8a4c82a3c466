// A batch that a slow Office makes only after the reloaded pane has looked for it.

import { box, deck, saved, title } from "../support/decks.js";
import { call, expect, never, test, text } from "../support/desk.js";
import { LISTS } from "../support/finding-places.js";

const OVERDUE = "Office may still be working on it.";
const NOT_DONE = "not done. The pane was closed before it was written.";
const PAST_THE_LAST_LOOK_MS = 301_000;

/** Each has a file, a call, the batch that makes it, the place's words, and a reference to that place. */
const inList = (list, write, ref) => ({
  file: () => list.file(3),
  use: list.edit([{ number: 2 }]),
  write,
  words: async (desk) => (await list.records(desk))[0].state,
  ref,
});
const HOSTS = {
  Excel: inList(LISTS.Excel, /"ActionType":4,"Name":"(Formulas|Values)"/, "List!D2"),
  Word: inList(LISTS.Word, /"InsertText"/, "2:open"),
  PowerPoint: {
    file: () => deck([{ shapes: [title("Invoice"), box(4, [100, 200, 300, 60], "open")] }]),
    use: ["edit_slide_text", { edits: [{ slide: 1, old_text: "open", new_text: "paid" }] }],
    write: /"ActionType":4,"Name":"Text"/,
    words: async (desk) => (await saved(desk))[0].texts[1],
    ref: "1/4",
  },
};

const line = async (desk) => (await desk.receipt(desk.turnAt(0))).lines[0];
const expectLine = (desk, status, details = []) => expect.poll(() => line(desk)).toMatchObject({ status, details });

/** Reloads the pane when `start` leads to such a batch. It gives the function by which Office makes that batch. */
async function reloadAt(desk, pattern, start) {
  let held;
  await desk.intercept(async (body) => {
    if (held || !pattern.test(body)) return undefined;
    held = body;
    return never;
  });
  await start();
  await expect.poll(() => held).toBeDefined();
  await desk.reload();
  return () => desk.workbench.ask("sync", JSON.parse(held));
}

async function cutCall(open, { file, use, write }) {
  const desk = await open(await file(), { mode: "accept", hasFakeClock: true });
  desk.provider.allowsRewriting = true;
  desk.provider.script(call(...use));
  const land = await reloadAt(desk, write, () => desk.say("Go on"));
  await expectLine(desk, NOT_DONE, [OVERDUE]);
  return { desk, land };
}

for (const [name, host] of Object.entries(HOSTS)) {
  test(`${name}: a write, an undo and a redo that land late are found`, async ({ open }) => {
    const { desk, land } = await cutCall(open, host);
    await land();
    expect((await desk.context()).events).toContain("ended like this: done.");
    await expectLine(desk, "done.");

    const landUndo = await reloadAt(desk, host.write, () => desk.reverse("Undo"));
    await expectLine(desk, "done.", [OVERDUE]);
    await landUndo();
    await desk.fastForward(60_000);
    await expectLine(desk, "undone.");
    expect(await host.words(desk)).toBe("open");

    const landRedo = await reloadAt(desk, host.write, () => desk.reverse("Redo"));
    await expectLine(desk, "undone.", [OVERDUE]);
    await desk.reload();
    await landRedo();
    expect((await desk.turn("undo", [])).notices).toEqual([expect.stringMatching(/^Undone/)]);
    expect(await host.words(desk)).toBe("open");
  });

  test(`${name}: what the user types there, then or much later, is not taken for the write`, async ({ open }) => {
    const { desk } = await cutCall(open, host);
    await desk.workbench.act({ do: "type", ref: host.ref, text: "mine" });
    await desk.fastForward(PAST_THE_LAST_LOOK_MS);
    await expectLine(desk, NOT_DONE);
    await desk.workbench.act({ do: "type", ref: host.ref.replace("open", "mine"), text: "paid" });
    expect((await desk.turn("undo", [])).notices).toEqual(["There is nothing to undo."]);
    expect(await host.words(desk)).toBe("paid");
  });
}

test("a call that is made again after a reload is on one receipt only", async ({ open }) => {
  const { desk } = await cutCall(open, HOSTS.Word);
  await desk.turn("Again", [call(...HOSTS.Word.use), text("Done.")]);
  await desk.context();
  await expectLine(desk, NOT_DONE);
});

test("a copy of a slide that arrives late does not stay behind", async ({ open }) => {
  const use = ["edit_slide_text", { edits: [{ slide: 1, shape_id: "notes", paragraphs: ["Said"] }] }];
  const { desk, land } = await cutCall(open, { ...HOSTS.PowerPoint, use, write: /InsertSlidesFromBase64/i });
  await land();
  expect(await saved(desk)).toHaveLength(2);
  await desk.fastForward(PAST_THE_LAST_LOOK_MS);
  await expectLine(desk, NOT_DONE);
  expect((await saved(desk)).map((slide) => slide.notes)).toEqual([""]);
});
