import { writeFile } from "node:fs/promises";
import { orders } from "../support/attachments.js";
import { expect, test } from "../support/desk.js";
import { workbook } from "../support/workbooks.js";
import { figure, measured, watch } from "./figures.js";

/** Where Chrome's guidance on interaction delay starts to call a page poor. */
const LONGEST_TASK = 0.5;

test("importing", async ({ open, page }, info) => {
  await watch(page);
  const totals = [];
  for (const megabytes of [2, 20]) {
    const [{ text, rows }, path] = [orders(megabytes * 1e6), info.outputPath("orders.csv")];
    await writeFile(path, text);
    const desk = await open(await workbook({ Orders: [] }), { profile: "web", mode: "accept" });
    const longest = () => page.evaluate(() => [window.longest / 1000, Object.assign(window, { longest: 0 })].shift());
    await longest();
    const reading = await measured(desk, () => desk.pane.attach(path));
    figure(`Attachments: seconds to read a CSV of ${megabytes} MB`, reading.seconds);
    figure("  seconds of the longest task", await longest(), LONGEST_TASK);
    const writing = await measured(desk, () =>
      desk.use("transform_data", { range: "file:orders.csv", to: "Orders!A1" }),
    );
    expect([reading.result, writing.result.result]).toEqual([[], expect.stringContaining(`Orders!A1:J${rows + 1}`)]);
    figure(`  seconds to write its ${rows} rows to a sheet`, writing.seconds);
    figure("  seconds of the longest task", await longest(), LONGEST_TASK);
    figure("  MB of WebAssembly's memory", await page.evaluate(() => window.memory.buffer.byteLength / 1e6));
    totals.push(reading.seconds + writing.seconds);
  }
  figure("Attachments: time for ten times the bytes, as a ratio", totals[1] / totals[0], 12);
});
