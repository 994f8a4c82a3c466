// The fixture of every test: a file in the workbench, the pane beside it and a scripted model behind it. `open` gives a
// desk, which is the real pane in a browser or, in the project `tools`, the headless program. See `desks/base.js`.

import { test as base, expect } from "@playwright/test";
import { Workbench } from "../../crates/xtask/js/workbench.js";
import { BrowserDesk } from "./desks/browser.js";
import { HeadlessDesk } from "./desks/headless.js";
import { call, Provider, refusal, text } from "./provider.js";
import { settingsFor } from "./settings.js";
import { savedChats, seed, unwrapped } from "./storage.js";
import { Trap } from "./trap.js";

export { call, expect, refusal, text };

export const FIX = { edits: [{ old_text: "teh", new_text: "the" }] };
export const never = new Promise(() => {});

/** Waits until the saved chats have this text. A turn that has it may still be saved as unfinished: see `savedWhole`. */
export const saved = (page, words) => expect.poll(async () => (await savedChats(page)).join()).toContain(words);

/**
 * Waits until the open chat's last turn has ended and is saved so. The pane shows the end first, and a reload in between
 * loses it.
 */
export async function savedWhole(page) {
  const last = page.locator(".turn").last();
  await expect(last).toHaveAttribute("data-end");
  const number = Number(await last.getAttribute("data-number"));
  const savedEnd = async () => {
    const id = await page.evaluate(() => sessionStorage.getItem("deskhand chat"));
    const [chat] = id ? await savedChats(page, id) : [];
    return chat && unwrapped(chat).turns[number]?.end;
  };
  await expect.poll(savedEnd).toBeTruthy();
}

/** A tool test with this also runs in the browser on every commit, because it reads much from the pane. */
export const ALSO_IN_BROWSER = { tag: "@browser" };

/** Notes whatever a page does that no test may let pass. */
function watch(page, problems) {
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
}

/** Checks and ends the desks of a test. */
async function closeAll(desks, problems) {
  for (const desk of desks) problems.push(...(await desk.end()));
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

  /** The only hosts that a page may reach. What a test answers itself, through `page.route`, never leaves the page. */
  allowedHosts: [["127.0.0.1"], { option: true }],

  proxy: async ({ allowedHosts }, use) => {
    const trap = await Trap.start();
    await use(trap.allowing(allowedHosts));
    trap.stop();
    expect(trap.caught, "requests to other hosts").toEqual([]);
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
    watch(page, problems);
    await use(async (file, { store, chat, connect = !store, hasFakeClock = false, ...options } = {}) => {
      const desk = new BrowserDesk(page, await Workbench.start(file, options), provider);
      desks.push(desk);
      if (hasFakeClock) await page.clock.install();
      const connection = { baseUrl: provider.baseUrl, model: "scripted", ...options };
      // Only the pane can seal a key, and `settingsFor` knows no preset, so those go through the form.
      const usesForm = connect && Boolean(options.key || options.preset);
      const seeded = store ?? (connect && !usesForm && { settings: settingsFor(connection) });
      if (seeded) await seed(page, desk.workbench.address, seeded, chat);
      await page.goto(`${desk.workbench.address}pane/`);
      if (usesForm) await desk.pane.configure(connection);
      else if (seeded) await page.getByRole("log").waitFor({ state: "attached" });
      return desk;
    });
    await closeAll(desks, problems);
  },
});
