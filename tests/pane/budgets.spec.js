// What the release may weigh. docs/performance.md has today's figures.

import { promptSize, serveBundle } from "../support/bundle.js";
import { expect, test } from "../support/desk.js";
import { sample } from "../support/files.js";

test("the composer works after at most 600 kB", async ({ page }) => {
  const site = await serveBundle();
  await page.goto(`${site.address}/index.html`, { waitUntil: "commit" });
  await page.getByLabel("Message", { exact: true }).fill("Hello");
  await expect(page.getByRole("button", { name: "Send" })).toBeEnabled();
  site.stop();
  expect(site.kilobytes()).toBeLessThanOrEqual(600);
});

for (const kind of ["docx", "xlsx", "pptx"]) {
  test(`the prompt and the tools for a ${kind} have at most 24,000 characters`, async ({ open }) => {
    expect(await promptSize(await open(sample(kind)))).toBeLessThanOrEqual(24_000);
  });
}
