// The desk with the real pane in a browser, over Microsoft's office.js. `base.js` describes its methods.

import { expect } from "@playwright/test";
import { Pane } from "../../../crates/xtask/js/pane.js";
import { Desk } from "./base.js";

const SYNC = /\/api\/sync$/;

export class BrowserDesk extends Desk {
  constructor(page, workbench, provider) {
    super(workbench, provider);
    Object.assign(this, { page, pane: new Pane(page) });
  }

  say(message) {
    return this.pane.say(message);
  }

  turnAt(number) {
    return this.page.locator(`.turn[data-number="${number}"]`);
  }

  finish(turn, answer) {
    return this.pane.finish(turn, answer);
  }

  read(turn) {
    return this.pane.read(turn);
  }

  async ended(turn) {
    await expect(turn).toHaveAttribute("data-end");
    return this.read(turn);
  }

  async transcript() {
    await this.page.getByRole("log").waitFor({ state: "attached" });
    return Promise.all((await this.pane.turns.all()).map((turn) => this.read(turn)));
  }

  async card() {
    await this.pane.card.or(this.pane.button("Send")).first().waitFor({ timeout: 0 });
    const [card] = await this.pane.card.evaluateAll((cards) =>
      cards.map((card) => {
        const texts = (selector) => [...card.querySelectorAll(selector)].map((found) => found.textContent);
        // The card draws a sign before each line's end and each tab.
        const withoutSigns = (text) => text.replace(/↵(?=\n)|→(?=\t)/g, "");
        const shapes = (side) =>
          [...card.querySelectorAll(`${side} .slide div`)].map((shape) => ({
            label: shape.textContent,
            isChanged: shape.classList.contains("changed"),
          }));
        return {
          kind: card.dataset.kind,
          title: texts("h2")[0],
          removed: texts("del").map(withoutSigns),
          added: texts("ins").map(withoutSigns),
          moreCells: texts(".more").reduce((sum, text) => sum + Number(text.match(/^And (\d+) more cells?\.$/)[1]), 0),
          slides: { before: shapes(".before"), after: shapes(".after") },
          reaches: texts(".reaches pre").join(),
          notes: texts("p.warning, p.promise").join("\n"),
          canOverwrite: texts(".actions button").length === 3,
        };
      }),
    );
    return card;
  }

  async answer(choice, reason) {
    if (reason) await this.page.getByLabel("Reason for rejecting").fill(reason);
    const card = await this.pane.card.elementHandle();
    const names = {
      approve: /^(Approve|(Undo|Redo) (and keep my edits|the rest))$/,
      overwrite: /^(Undo|Redo) anyway$/,
      reject: /^(Reject|Keep it as it is)$/,
      continue: /^Continue$/,
      "wrap up": /^Wrap up$/,
    };
    await this.pane.card.getByRole("button", { name: names[choice] }).click();
    await card.waitForElementState("hidden");
  }

  async progress() {
    return (await this.page.locator("label.progress").allTextContents())[0]?.trim();
  }

  stop() {
    return this.pane.button("Stop").click();
  }

  resume(turn) {
    return turn.getByRole("button", { name: /^(Continue|Retry)$/ }).click();
  }

  /** A handle that stays on the last of these turns, whatever happens to it. */
  async #lastTurnWith(selector) {
    const last = this.pane.turns.filter({ has: this.page.locator(selector) }).last();
    return this.turnAt(await last.getAttribute("data-number"));
  }

  async receipt(turn) {
    return (turn ?? (await this.#lastTurnWith(".receipt"))).evaluate((root) => {
      const all = (selector, within = root) => [...within.querySelectorAll(selector)];
      return {
        lines: all(".receipt .lines > ul > li").map((line) => ({
          label: all("strong", line)[0].textContent,
          status: all(".outcome", line)[0].textContent,
          places: all(".place", line).map((place) => place.textContent),
          details: all(".detail", line).map((detail) => detail.textContent),
          isUndone: line.classList.contains("undone"),
          promise: all(".promise", line)[0]?.textContent ?? "",
        })),
        buttons: all(".receipt .actions button").map((button) => button.textContent),
        alert: all("[role=alert]")[0]?.textContent ?? "",
      };
    });
  }

  async reverse(name, turn) {
    const pressed = turn ?? (await this.#lastTurnWith(".receipt .actions button"));
    await pressed.getByRole("button", { name, exact: true }).first().click();
    return pressed;
  }

  async follow(turn, label) {
    const linkIn = (part) => turn.locator(part).getByRole("button", { name: label, exact: true }).first();
    await linkIn((await linkIn(".card").count()) ? ".card" : ".reply, .receipt").click();
  }

  attach(files) {
    return this.pane.attach(files);
  }

  async turnSwitchOn() {
    await this.page.getByRole("switch", { checked: false }).click();
    await expect(this.page.getByRole("switch")).toBeChecked();
  }

  limitations() {
    return this.page.locator(".welcome").textContent();
  }

  knowsContextSize() {
    return this.page.getByRole("meter").isVisible();
  }

  async interceptAll(handler) {
    this.interceptor = handler;
    // The route stays, because removing it would let go of the batches that a handler still holds.
    if (this.isRouted) return;
    this.isRouted = true;
    await this.page.route(SYNC, async (route) => {
      const { body, reply } = (await this.interceptor?.(route.request().postData())) ?? {};
      await (reply ? route.fulfill({ json: reply }) : route.fallback({ postData: body }));
    });
  }

  fastForward(milliseconds) {
    return this.page.clock.fastForward(milliseconds);
  }

  async reload() {
    await this.page.reload();
  }

  /** Sets a field of Settings, and goes back to the chat. Only this desk can. */
  async set(tab, name, value) {
    await this.pane.openSettings(tab);
    await (typeof value === "string" ? this.pane.field(name).fill(value) : this.pane.field(name).selectOption(value));
    await this.pane.button("Back to the chat").click();
  }
}
