// It runs on the release bundle, as the development build is many times slower at this.

import { resolve } from "node:path";
import { expect, test } from "../support/desk.js";
import { messyCustomers, valuesOf, workbook } from "../support/workbooks.js";

test("50,000 rows are cleaned in the pane, for the tokens of 5,000, and undone", async ({ open }) => {
  test.slow();
  const sent = [];
  for (const count of [5_000, 50_000]) {
    const { messy, clean, input } = messyCustomers(count);
    const desk = await open(await workbook({ Customers: messy }), { profile: "web", pane: resolve("dist") });
    const before = await valuesOf(desk, "Customers");
    const { finish } = await desk.propose("transform_data", input);
    await expect(desk.pane.card).toContainText(
      `Removed ${count + 1 - clean.length} duplicate rows, and kept ${clean.length - 1}.`,
    );
    await expect(desk.pane.card).toContainText(/Left \d+ cells \(the day or the month could come first\): D201, D401/);
    await expect(desk.pane.card).toContainText("Undo restores this exactly.");
    await finish();
    sent.push(JSON.stringify(desk.provider.requests.at(-1).history).length);

    const after = await valuesOf(desk, "Customers");
    const differing = (rows, expected) =>
      rows.find((row, index) => JSON.stringify(row) !== JSON.stringify(expected[index]));
    const filled = after.values.filter((row) => row.some((value) => value !== "" && value !== null));
    expect([filled.length, differing(filled, clean)]).toEqual([clean.length, undefined]);
    expect(after.formulas[clean.length - 1][9]).toBe(`=G${clean.length}*H${clean.length}`);
    await desk.press("Undo");
    expect(differing(before.formulas, (await valuesOf(desk, "Customers")).formulas)).toBeUndefined();
  }
  expect(Math.abs(sent[1] / sent[0] - 1)).toBeLessThan(0.1);
});
