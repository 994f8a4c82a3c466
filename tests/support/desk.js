// The fixture of every browser test: a file in the workbench, the pane beside it and a scripted model behind it.

import { test as base, expect } from "@playwright/test";
import { Pane } from "../../crates/xtask/js/pane.js";
import { Workbench } from "../../crates/xtask/js/workbench.js";
import { call, Provider, refusal, text } from "./provider.js";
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

class Desk {
  constructor(page, workbench, provider) {
    Object.assign(this, { page, workbench, provider, pane: new Pane(page) });
  }

  /** A whole turn. */
  async turn(message, replies, answer) {
    this.provider.script(...replies);
    const turn = await this.pane.say(message);
    await this.pane.finish(turn, answer);
    return this.pane.read(turn);
  }

  /** A whole turn with one call, which it returns. */
  async use(name, input, answer) {
    return (await this.turn("Go on", [call(name, input), text("Done.")], answer)).calls[0];
  }

  /** A whole turn with these calls, each as [name, input], in one step. It returns them. */
  async useAll(uses, answer) {
    const calls = uses.map(([name, input]) => ({ name, input }));
    return (await this.turn("Go on", [{ calls }, text("Done.")], answer)).calls;
  }

  /** A turn up to its card. `finish` answers it. */
  async propose(name, input) {
    this.provider.script(call(name, input), text("Done."));
    const turn = await this.pane.say("Go on");
    await this.pane.card
      .or(turn.and(this.page.locator("[data-end]")))
      .first()
      .waitFor({ timeout: 0 });
    await expect(this.pane.card, JSON.stringify((await this.pane.read(turn)).calls)).toBeVisible({ timeout: 1000 });
    const finish = async (answer) => {
      await this.pane.finish(turn, answer);
      return this.pane.read(turn);
    };
    return { turn, finish };
  }

  /** Clicks the last Undo or Redo button, and waits for it to become the other. */
  async press(name) {
    const turn = this.pane.turns.filter({ has: this.page.locator(".receipt .actions button") }).last();
    await turn.getByRole("button", { name, exact: true }).click();
    await expect(turn.getByRole("button", { name: name === "Undo" ? "Redo" : "Undo", exact: true })).toBeEnabled();
  }

  /** Sets a field of Settings, and goes back to the chat. */
  async set(tab, name, value) {
    await this.pane.openSettings(tab);
    await (typeof value === "string" ? this.pane.field(name).fill(value) : this.pane.field(name).selectOption(value));
    await this.pane.button("Back to the chat").click();
  }

  /** What the model is told with a message. */
  async context() {
    const { end, notices } = await this.turn("Hello", [text("Hi.")]);
    expect({ end, notices }).toEqual({ end: "answered", notices: [] });
    const block = (tag) => this.provider.lastMessage.match(new RegExp(`<${tag}>.*</${tag}>`, "s"))?.[0];
    return { state: block("doc_state"), selection: block("user_selection"), events: block("pane_events") };
  }
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  provider: async ({}, use) => {
    const provider = await Provider.start();
    await use(provider);
    provider.stop();
    expect(provider.problems).toEqual([]);
  },

  open: async ({ page, provider }, use) => {
    const [workbenches, problems] = [[], []];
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
    await use(async (file, { store, chat, connect = !store, ...options } = {}) => {
      const workbench = await Workbench.start(file, options);
      workbenches.push(workbench);
      const desk = new Desk(page, workbench, provider);
      if (store) await seed(page, workbench.address, store, chat);
      await page.goto(`${workbench.address}pane/`);
      if (connect) await desk.pane.configure({ baseUrl: provider.baseUrl, model: "scripted", ...options });
      return desk;
    });
    for (const workbench of workbenches) {
      problems.push(...(await workbench.stats()).unimplemented);
      workbench.stop();
    }
    expect(problems).toEqual([]);
  },
});
