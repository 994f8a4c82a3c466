// A journal of format 1 knows its places by their address alone. Where a place no longer holds what we left there, Undo
// says so and writes nothing.

import { expect, test } from "../support/desk.js";
import { Recording } from "../support/recordings.js";
import { state } from "../support/workbooks.js";

// Each case has a turn's change and its place, and what the user does once all later turns are undone.
const CASES = [
  ["Write 2 cells", "Other!A30:A31", { do: "insert", ref: "Other!1:1" }],
  ["Insert 1 column", "Other!B:B", { do: "insert", ref: "Other!A:C" }, { do: "insert", ref: "Other!1:9" }],
  ["Write 1 cell", "Other!A33", { do: "type", ref: "Other!A33", text: "mine" }],
];

for (const [label, place, ...actions] of CASES)
  test(`${place}, which holds something else by then, is left alone`, async ({ open, provider }) => {
    const recording = new Recording(1, "excel", "journal");
    const { profile, steps } = recording.read("expected");
    const desk = await recording.resume(open, provider, { profile });
    const own = steps.findIndex(({ word, notices }) => word === "undo" && notices[0].includes(`${label} (${place})`));
    for (const { word } of steps.slice(0, own)) await desk.turn(word, [], "overwrite");
    await desk.workbench.act(...actions);
    const [before, { writes }] = [await state(desk), await desk.workbench.stats()];
    const { notices } = await desk.turn("undo", [], "overwrite");
    expect(notices.join()).toMatch(/^Cannot undo: Other!.* cannot be found any more/);
    expect((await desk.workbench.stats()).writes).toBe(writes);
    expect(await state(desk)).toEqual(before);
  });
