// The fixture of every test: a file in the workbench, the pane beside it and a scripted model behind it. `open` gives a
// desk, which is the real pane in a browser or, in the project `tools`, the headless program. See `desks/base.js`.

import { test as base, expect } from "@playwright/test";
import { Workbench } from "../../crates/xtask/js/workbench.js";
import { BrowserDesk } from "./desks/browser.js";
import { HeadlessDesk } from "./desks/headless.js";
import { call, Provider, refusal, text } from "./provider.js";
import { settingsFor } from "./settings.js";
import { seed } from "./storage.js";

export { call, expect, refusal, text };

export const FIX = { edits: [{ old_text: "teh", new_text: "the" }] };
export const never = new Promise(() => {});

/** Waits until the saved chats have this text. */
export const saved = (page, words) =>
  expect
    .poll(() =>
      page.evaluate(async () => {
        const done = (request) =>
          new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
        return (
          await done((await done(indexedDB.open("deskhand"))).transaction("chats").objectStore("chats").getAll())
        ).join();
      }),
    )
    .toContain(words);

/** A tool test with this also runs in the browser on every commit, because it reads much from the pane. */
export const ALSO_IN_BROWSER = { tag: "@browser" };

/** Notes whatever a page does that no test may let pass. */
async function watch(page, problems) {
  page.on("pageerror", (error) => problems.push(error.stack));
  // The sandbox's own policy is meant to refuse things.
  page.on(
    "console",
    (line) =>
      /Content Security Policy|panicked/.test(line.text()) &&
      !line.worker() &&
      !line.location().url.startsWith("blob:") &&
      problems.push(line.text()),
  );
  await page.route(
    (url) => url.hostname !== "127.0.0.1",
    (route) => problems.push(`a request to ${route.request().url()}`) && route.abort(),
  );
}

/** Checks and ends the desks of a test. */
async function closeAll(desks, problems) {
  for (const { workbench, crash } of desks) {
    problems.push(...(crash ? [crash] : (await workbench.stats()).unimplemented));
    workbench.stop();
  }
  expect(problems).toEqual([]);
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  provider: async ({}, use) => {
    const provider = await Provider.start();
    await use(provider);
    provider.stop();
    expect(provider.problems).toEqual([]);
  },

  /** The page that `open` loads the pane into. The project `tools` sets it to null, and so starts no browser. */
  panePage: [({ page }, use) => use(page), { option: true }],

  /** Opens a file without a browser, whatever the project. */
  openHeadless: async ({ provider }, use) => {
    const desks = [];
    await use(async (file, { store, connect = !store, ...options } = {}) => {
      const settings = connect ? settingsFor({ baseUrl: provider.baseUrl, model: "scripted", ...options }) : {};
      const desk = await HeadlessDesk.start(file, provider, { ...options, store: store ?? { settings } });
      desks.push(desk);
      return desk;
    });
    await closeAll(desks, []);
  },

  open: async ({ panePage: page, provider, openHeadless }, use) => {
    if (!page) return use(openHeadless);
    const [desks, problems] = [[], []];
    await watch(page, problems);
    await use(async (file, { store, chat, connect = !store, hasFakeClock = false, ...options } = {}) => {
      const desk = new BrowserDesk(page, await Workbench.start(file, options), provider);
      desks.push(desk);
      if (hasFakeClock) await page.clock.install();
      if (store) await seed(page, desk.workbench.address, store, chat);
      await page.goto(`${desk.workbench.address}pane/`);
      if (connect) await desk.pane.configure({ baseUrl: provider.baseUrl, model: "scripted", ...options });
      return desk;
    });
    await closeAll(desks, problems);
  },
});
