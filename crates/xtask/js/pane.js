// Uses the pane as a person does, for `cargo xtask run` and for the browser tests.

export class Pane {
  /** @param {import("@playwright/test").Page | import("@playwright/test").FrameLocator} page */
  constructor(page) {
    this.page = page;
    this.turns = page.locator(".turn");
    this.card = page.locator(".card");
    this.message = page.getByLabel("Message");
  }

  /** @param {string} name */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** @param {{ baseUrl: string, model: string, key?: string, mode?: string, instructions?: string | null }} settings */
  async configure({ baseUrl, model, key = "", mode = "ask", instructions }) {
    const { page } = this;
    await this.button("Settings").click();
    await page.getByRole("tab", { name: "Behavior" }).click();
    await page.getByLabel(mode === "ask" ? "Ask before edits" : "Accept all edits").check();
    await page.getByLabel("Custom instructions").fill(instructions ?? "");
    await page.getByRole("tab", { name: "Connection" }).click();
    await page.getByLabel("Base URL").fill(baseUrl);
    await page.getByLabel("API key").fill(key);
    await page.getByLabel("Model", { exact: true }).fill(model);
    await this.button("Save").click();
    const refusal = page.locator(".settings [role=alert]");
    await page.locator(".composer:visible").or(refusal).waitFor();
    if (await refusal.isVisible()) throw new Error(await refusal.innerText());
  }

  /**
   * Sends a message, and returns its turn at once.
   * @param {string} text
   */
  async say(text) {
    await this.button("Send").waitFor();
    const turn = this.turns.nth(await this.turns.count());
    await this.message.fill(text);
    await this.message.press("Enter");
    await turn.waitFor();
    return turn;
  }

  /**
   * Waits for a turn to end, and answers each of its cards in the same way.
   * @param {import("@playwright/test").Locator} turn
   * @param {string} answer "approve" or "reject"
   */
  async finish(turn, answer = "approve") {
    const ended = turn.and(this.page.locator("[data-end]"));
    for (;;) {
      await ended.or(this.card).first().waitFor({ timeout: 0 });
      if (await ended.count()) return;
      const button = await this.card
        .locator(".actions button")
        .nth(answer === "approve" ? 0 : 1)
        .elementHandle();
      await button?.click();
      await button?.waitForElementState("hidden");
    }
  }

  /**
   * A turn as the pane shows it.
   * @param {import("@playwright/test").Locator} turn
   */
  read(turn) {
    return turn.evaluate((/** @type {HTMLElement} */ root) => {
      /** @type {(selector: string, within?: Element) => HTMLElement[]} */
      const all = (selector, within = root) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
      /** @type {(selector: string, within?: Element) => string} */
      const text = (selector, within) => all(selector, within)[0]?.textContent ?? "";
      /** @param {string} written */
      const parse = (written) => {
        try {
          return JSON.parse(written.trim() || "{}") ?? {};
        } catch {
          return written;
        }
      };
      const { input = 0, output = 0, cached = 0 } = all(".usage")[0]?.dataset ?? {};
      return {
        size: root.dataset.size,
        end: root.dataset.end,
        text: all(".reply")
          .map((reply) => reply.dataset.source)
          .join("\n\n"),
        reasoning: text(".reasoning p").trim(),
        notices: all(".notice").map((notice) => notice.textContent),
        receipt: all(".receipt p, .receipt .place")
          .map((line) => line.textContent)
          .join("\n"),
        usage: { input: Number(input), output: Number(output), cached: Number(cached) },
        calls: all(".call").map((call) => ({
          name: text(".name", call),
          arguments: parse(text(".arguments", call)),
          asked: call.hasAttribute("data-asked"),
          result: text(".result", call),
          status: call.dataset.status,
        })),
      };
    });
  }
}
