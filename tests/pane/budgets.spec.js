// What the release may weigh. docs/dev/performance.md has today's figures.

import { readFile } from "node:fs/promises";
import { expect, test } from "@playwright/test";
import { serveBundle } from "../support/bundle.js";

test("the composer works after at most 600 kB", async ({ page }) => {
  const site = await serveBundle();
  await page.goto(`${site.address}/index.html`, { waitUntil: "commit" });
  await page.getByLabel("Message", { exact: true }).fill("Hello");
  await expect(page.getByRole("button", { name: "Send" })).toBeEnabled();
  site.stop();
  expect(site.kilobytes()).toBeLessThanOrEqual(600);
});

// tests/tools/prompts.spec.js proves that the snapshots are what is sent.
for (const host of ["word", "excel", "powerpoint"]) {
  test(`the prompt and the tools of ${host} have at most 24,000 characters`, async () => {
    const prompt = await readFile(`tests/fixtures/prompts/${host}.txt`, "utf8");
    const tools = JSON.parse(await readFile(`tests/fixtures/prompts/${host}.tools.json`, "utf8"));
    expect(prompt.length + JSON.stringify(tools).length).toBeLessThanOrEqual(24_000);
  });
}
