// `cargo xtask test` runs this, after building what the tests need.

import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";
import { launchOptions } from "./crates/xtask/js/workbench.js";

const TOOLS = "tools/*.spec.js";
const ON_THE_RELEASE = ["release.spec.js", "budgets.spec.js", "launcher.spec.js", "excel-bulk.spec.js"];
const isAllInBrowser = process.env.DESK === "browser";

/** A digit that changes from commit to commit. */
function digitOfCommit() {
  try {
    return Number.parseInt(execFileSync("git", ["rev-parse", "HEAD"], { stdio: "pipe" }).subarray(0, 6), 16) % 10;
  } catch {
    // A copy of the source may have no repository.
    return 0;
  }
}

// Workers inherit the variable, so they agree with the runner even if a commit is made meanwhile.
process.env.DESKHAND_TENTH ??= String(digitOfCommit());
/** About a tenth of all tests: those for which the length of the full title ends in that digit. */
const TENTH = new RegExp(`^(.{10})*.{${process.env.DESKHAND_TENTH}}$`);

export default defineConfig({
  testDir: "tests",
  outputDir: "target/test-results",
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  fullyParallel: true,
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: { launchOptions, viewport: { width: 320, height: 700 }, actionTimeout: 60_000 },
  projects: [
    { name: "tools", testMatch: isAllInBrowser ? [] : TOOLS, use: { panePage: null } },
    // This comes before the others in the browser, so that its long import does not end the run alone.
    { name: "release", testMatch: ON_THE_RELEASE },
    { name: "pane", testMatch: "pane/*.spec.js", testIgnore: [...ON_THE_RELEASE, "local-model.spec.js"] },
    // What a native run misses is office.js itself, a `usize` of 32 bits and the small stack of WebAssembly.
    {
      name: "tools-in-browser",
      testMatch: TOOLS,
      // The stored chats take minutes in a browser, and `pane/format-1.spec.js` opens them there anyway.
      // So does `pane/check.spec.js` with the self-test.
      ...(!isAllInBrowser && { testIgnore: ["format-1.spec.js", "self-test.spec.js"], grep: [TENTH, /@browser/] }),
    },
    { name: "compare", testMatch: "*.compare.js", use: { panePage: null }, timeout: 1_800_000 },
    { name: "bench", testMatch: "*.bench.js", workers: 1, timeout: 1_800_000, expect: { timeout: 600_000 } },
    { name: "soak", testMatch: "turns.soak.js", timeout: 900_000 },
    {
      name: "headless-soak",
      testMatch: "interleaving.soak.js",
      use: { panePage: null },
      timeout: 3_600_000,
      teardown: "headless-soak-counts",
    },
    { name: "headless-soak-counts", testMatch: "counts.soak.js" },
    { name: "webkit", testMatch: "*.webkit.js", workers: 1 },
    { name: "local-model", testMatch: "local-model.spec.js", workers: 1, timeout: 600_000 },
  ],
});
