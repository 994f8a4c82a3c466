// Finding places costs as many round trips to Office for many edits as for few. `bench/places.bench.js` times the same.

import { expect, test } from "../support/desk.js";
import { approveAndUndo, LISTS } from "../support/finding-places.js";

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
