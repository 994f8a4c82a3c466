// What is asked of Excel grows no faster than the number of sheets.

import { expect, test } from "../support/desk.js";
import { done, f, workbook } from "../support/workbooks.js";

/** The batches and their actions, for copying a sheet so many times, for the undo and for the redo. */
async function costs(open, count) {
  const desk = await open(await workbook({ First: [[1, f("A1*2")]] }), { mode: "accept" });
  const sheets = Array.from({ length: count }, (_, nth) => ({ name: `Copy ${nth}`, action: "add", copy_of: "First" }));
  const steps = [() => done(desk, ["edit_sheets", { sheets }]), () => desk.press("Undo"), () => desk.press("Redo")];
  const all = [];
  for (const step of steps) {
    const cost = { batches: 0, actions: 0 };
    await desk.intercept((body) => {
      cost.batches++;
      cost.actions += JSON.parse(body).Actions.length;
    });
    await step();
    all.push(cost);
  }
  await desk.close();
  return all;
}

test("four times the copies of a sheet cost the same round trips, and four times the calls", async ({ open }) => {
  const [few, many] = [await costs(open, 4), await costs(open, 16)];
  expect(many.map((cost) => cost.batches)).toEqual(few.map((cost) => cost.batches));
  for (const [step, { actions }] of many.entries()) expect(actions).toBeLessThanOrEqual(4 * few[step].actions);
});
