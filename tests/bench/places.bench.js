// Finding places again after the user has inserted or sorted. SCALE=0.1 runs it at a tenth of the size.

import { test } from "../support/desk.js";
import { approveAndUndo, LISTS } from "../support/finding-places.js";
import { figure } from "./figures.js";

const SCALE = Number(process.env.SCALE ?? 1);
const LARGEST = { Excel: 100_000, Word: 10_000 };
const [FEW, MANY] = [5, 400];
const BUTTONS = { approve: "Approve", undo: "Undo" };
const DISTURBANCES = { insert: "insertions", sort: "a sort" };

for (const [host, list] of Object.entries(LISTS))
  for (const [disturbance, words] of Object.entries(DISTURBANCES))
    test(`places in ${host} after ${words}`, async ({ open }) => {
      const sizes = [0.1, 1].map((share) => LARGEST[host] * SCALE * share);
      const counts = [FEW, Math.min(MANY, sizes[0] * 0.4)];
      /** By size, and then by the number of edits. */
      const runs = [[], []];
      for (const [index, size] of sizes.entries()) {
        const file = await list.file(size);
        for (const count of counts) {
          const desk = await open(file);
          runs[index].push(await approveAndUndo(desk, list, { count, disturbance }));
          await desk.close();
        }
      }
      for (const [step, button] of Object.entries(BUTTONS)) {
        console.log(`${host}: ${button} after ${words}`);
        for (const [index, size] of sizes.entries()) {
          const [few, many] = runs[index].map((run) => run[step]);
          figure(`  ${size} ${list.unit}: round trips for ${counts[0]} edits`, few.syncs);
          figure(`  ${size} ${list.unit}: round trips for ${counts[1]} edits`, many.syncs, few.syncs);
          figure(`  ${size} ${list.unit}: seconds for ${counts[0]} edits`, few.seconds);
          figure(`  ${size} ${list.unit}: seconds for ${counts[1]} edits`, many.seconds);
        }
        for (const [index, count] of counts.entries()) {
          const [small, large] = runs.map((ofSize) => ofSize[index][step].seconds);
          figure(`  time for ten times the ${list.unit}, as a ratio: ${count} edits`, large / small, 12);
        }
      }
    });
