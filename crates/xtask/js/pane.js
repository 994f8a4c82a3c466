// Uses the pane as a person does, for `cargo xtask run` and for the browser tests.

/** @typedef {{ preset?: string, protocol?: string, baseUrl: string, model: string, key?: string }} Connection */

/** @type {Record<string, string>} */
const PROTOCOLS = {
  "openai-chat": "Chat Completions",
  "openai-responses": "OpenAI Responses",
  anthropic: "Anthropic Messages",
  gemini: "Gemini",
};

export class Pane {
  /** @param {import("@playwright/test").Page | import("@playwright/test").FrameLocator} page */
  constructor(page) {
    this.page = page;
    this.turns = page.locator(".turn");
    this.card = page.locator(".card");
    this.message = page.getByLabel("Message", { exact: true });
  }

  /** @param {string} name */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** @param {string} name */
  field(name) {
    return this.page.getByLabel(name, { exact: true });
  }

  /** @param {"Connection" | "Behavior" | "Advanced"} tab */
  async openSettings(tab) {
    await this.button("Settings").click();
    await this.page.getByRole("tab", { name: tab }).click();
  }

  /**
   * Fills in the form of a connection, without saving it.
   * @param {Connection} connection
   */
  async describe({ preset = "Custom", protocol, baseUrl, model, key }) {
    await this.field("Provider").selectOption({ label: preset });
    if (protocol) await this.field("Protocol").selectOption({ label: PROTOCOLS[protocol] });
    await this.field("Base URL").fill(baseUrl);
    if (key) await this.field("API key").fill(key);
    await this.field("Model").fill(model);
  }

  /** @param {Connection & { mode?: string, instructions?: string | null, stepLimit?: number | null }} settings */
  async configure({ mode = "ask", instructions, stepLimit, ...connection }) {
    const { page } = this;
    await this.button("Settings").click();
    if (mode !== "ask" || instructions || stepLimit) {
      await page.getByRole("tab", { name: "Behavior" }).click();
      if (mode !== "ask") await page.getByLabel("Accept all edits").check();
      if (instructions) await page.getByLabel("Custom instructions").fill(instructions);
      if (stepLimit) await page.getByLabel("Fixed").check();
      if (stepLimit) await this.field("Steps per turn").fill(String(stepLimit));
      await this.#checkSettings();
      await page.getByRole("tab", { name: "Connection" }).click();
    }
    await this.describe(connection);
    await this.button("Save").click();
    await page.locator(".composer:visible, .settings [role=alert]").waitFor();
    await this.#checkSettings();
  }

  async #checkSettings() {
    const [refusal] = await this.page.locator(".settings [role=alert]").allTextContents();
    if (refusal) throw new Error(refusal);
  }

  /**
   * Attaches files for the next message, and returns the refusals.
   * @param {Parameters<import("@playwright/test").Locator["setInputFiles"]>[0]} files
   */
  async attach(files) {
    await this.page.locator("input[type=file]").setInputFiles(files);
    await this.page.locator(".file[aria-busy=true]").last().waitFor({ state: "detached", timeout: 0 });
    return this.page
      .locator(".file:has(.refusal)")
      .evaluateAll((all) =>
        all.map((it) => [...it.querySelectorAll("bdi, .refusal")].map((part) => part.textContent).join(": ")),
      );
  }

  /**
   * Sends a message, and returns its turn at once.
   * @param {string} text
   */
  async say(text) {
    await this.page.getByRole("log").waitFor({ state: "attached" });
    await this.button("Send").waitFor();
    // A long chat shows only its end.
    const last = await this.turns.evaluateAll((all) => all.at(-1)?.getAttribute("data-number") ?? -1);
    const turn = this.page.locator(`.turn[data-number="${Number(last) + 1}"]`);
    await this.message.fill(text);
    await this.message.press("Enter");
    await turn.waitFor();
    return turn;
  }

  /**
   * Waits for a turn to end, and answers each card for approval in the same way. It picks the first option of a
   * question, and wraps up at a limit.
   * @param {import("@playwright/test").Locator} turn
   * @param {string} answer "approve", "reject", or "overwrite", which also undoes over later edits
   */
  async finish(turn, answer = "approve") {
    const ended = turn.and(this.page.locator("[data-end]"));
    for (;;) {
      await ended.or(this.card).first().waitFor({ timeout: 0 });
      if (await ended.count()) return;
      const card = await this.card.elementHandle();
      const kind = await card?.getAttribute("data-kind");
      for (const question of await this.card.locator("fieldset").all()) await question.locator("input").first().check();
      const buttons = this.card.locator(".actions button");
      const overwriting = (await buttons.count()) === 3 ? 1 : 0;
      const onApproval = { approve: 0, overwrite: overwriting }[answer] ?? -1;
      await buttons.nth({ approval: onApproval, questions: 0 }[kind ?? ""] ?? 1).click();
      await card?.waitForElementState("hidden");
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
