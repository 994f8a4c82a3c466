// What a small write costs in round trips to Office, and that finding places costs as many for many edits as for few.
// `bench/places.bench.js` times the latter.

import { measured } from "../bench/figures.js";
import { expect, test } from "../support/desk.js";
import { approveAndUndo, LISTS } from "../support/finding-places.js";
import { workbook } from "../support/workbooks.js";

const SIZE = 300;
const ROUND_TRIPS = {
  Excel: { insert: { approve: 5, undo: 6 }, sort: { approve: 4, undo: 6 } },
  Word: { insert: { approve: 4, undo: 5 }, sort: { approve: 4, undo: 5 } },
};

for (const [host, list] of Object.entries(LISTS))
  for (const [disturbance, wanted] of Object.entries(ROUND_TRIPS[host]))
    test(`${host}: after the user's ${disturbance}, round trips do not grow with the edits`, async ({ open }) => {
      const found = [];
      for (const count of [5, 100]) {
        const desk = await open(await list.file(SIZE));
        const { approve, undo } = await approveAndUndo(desk, list, { count, disturbance });
        found.push({ approve: approve.syncs, undo: undo.syncs });
      }
      expect(found).toEqual([wanted, wanted]);
    });

test("Excel: a small write takes five round trips, with or without a formula", async ({ open }) => {
  const desk = await open(await workbook({ First: [[1]], Other: [] }), { profile: "web", mode: "accept" });
  const message = await measured(desk, () => desk.context());
  const found = [];
  for (const [index, value] of ["=A1*2", "=SUM(First!A1:A2)", 2].entries()) {
    const input = { range: `Other!A${index + 1}`, values: [[1, value]] };
    const { result, syncs } = await measured(desk, () => desk.use("write_range", input));
    expect(result.status, result.result).toBe("done");
    found.push(syncs - message.syncs);
  }
  expect(found).toEqual([5, 5, 5]);
});
