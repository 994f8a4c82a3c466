import { call, expect, test, text } from "../support/desk.js";
import { messyCustomers, valuesOf, workbook } from "../support/workbooks.js";
import { figure, measured, watch } from "./figures.js";

test("round trips", async ({ open }) => {
  const desk = await open(await workbook({ Customers: messyCustomers(10_000).messy }), {
    profile: "web",
    mode: "accept",
  });
  const few = await measured(desk, () => desk.context());
  figure("Excel: round trips for <doc_state>, 2 sheets and 10,000 rows", few.syncs, 3);
  const write = await measured(desk, () => desk.use("write_range", { range: "Other!A1", values: [[1, "=A1*2"]] }));
  expect(write.result.status).toBe("done");
  figure("Excel: round trips for a small write", write.syncs - few.syncs, 5);
  const many = await open(await workbook({ First: [[1]] }), { profile: "web", mode: "accept" });
  const sheets = Array.from({ length: 100 }, (_, index) => ({
    name: `Sheet ${index}`,
    action: "add",
    copy_of: "First",
  }));
  const adding = await measured(many, () => many.use("edit_sheets", { sheets }));
  expect(adding.result.status).toBe("done");
  figure("Excel: round trips to copy a sheet 100 times", adding.syncs);
  figure("Excel: round trips for <doc_state>, 102 sheets", (await measured(many, () => many.context())).syncs, 3);
});

test("cleaning", async ({ open, page }) => {
  await watch(page);
  const [session, runs] = [await page.context().newCDPSession(page), []];
  for (const count of [10_000, 100_000]) {
    const { messy, clean, input } = messyCustomers(count);
    const desk = await open(await workbook({ Customers: messy }), { profile: "web", mode: "accept" });
    const before = JSON.stringify(await valuesOf(desk, "Customers"));
    let heap = 0;
    const sample = () =>
      session.send("Runtime.getHeapUsage").then(({ totalSize }) => {
        heap = Math.max(heap, totalSize);
      });
    const sampler = setInterval(sample, 200);
    const { seconds } = await measured(desk, () =>
      desk.turn("Clean it", [call("transform_data", input), text("Done.")]),
    );
    expect((await valuesOf(desk, "Customers")).values[clean.length - 1]).toEqual(clean.at(-1));
    const undo = await measured(desk, () => desk.press("Undo"));
    clearInterval(sampler);
    expect(JSON.stringify(await valuesOf(desk, "Customers")) === before).toBe(true);
    const [memory, longest] = await page.evaluate(() => [window.memory.buffer.byteLength, window.longest]);
    runs.push({ seconds, sent: JSON.stringify(desk.provider.requests.at(-1).history).length });
    figure(`Excel: seconds to clean ${count} rows of 10 columns`, seconds);
    figure("  seconds to undo that", undo.seconds);
    figure("  seconds of the longest task", longest / 1000);
    figure("  MB at the peak: WebAssembly's memory and the JavaScript heap", (memory + heap) / 1e6, 400);
  }
  figure("Excel: time for ten times the rows, as a ratio", runs[1].seconds / runs[0].seconds, 12);
  figure("Excel: % more characters of chat sent for ten times the rows", (runs[1].sent / runs[0].sent - 1) * 100, 10);
});
