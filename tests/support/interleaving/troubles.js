// What cuts a piece of work short at a chosen batch: Stop, a reload or a fault of Office. Also the provider's faults.

import { setTimeout as sleep } from "node:timers/promises";
import { refusal } from "../provider.js";

/** A method or the setting of a property, apart from those with which office.js keeps and releases objects. */
const mayWrite = (body) =>
  JSON.parse(body).Actions.some(({ ActionType, Name }) => [3, 4].includes(ActionType) && !/^(_|Get|Export)/.test(Name));

const LOST = { reply: { Error: { Code: "GeneralException", Message: "The batch was lost." } } };
const PAST_THE_TIMEOUT_MS = 125_000;

const OF_THE_USER = { Stop: 4, "a reload before it lands": 1, "a reload after it has landed": 1 };
const OF_OFFICE = { "a half-failed batch": 4, "a busy Office": 2, "a hang": 1, "a lost batch": 1 };

export class Trouble {
  hasStruck = false;
  #batchesLeft;
  #pending = Promise.resolve();
  #onReload;
  /** Settles when the pane has been reloaded. What was asked of the old pane is then never answered. */
  reloaded = new Promise((resolve) => {
    this.#onReload = resolve;
  });

  constructor(desk, random, { hasFaults, hasCells }) {
    this.desk = desk;
    const faults = hasFaults && { ...OF_OFFICE, "a cell being edited": hasCells ? 1 : 0 };
    this.kind = random.weighted({ ...OF_THE_USER, ...faults });
    this.isAtWrite = random(4) > 0;
    this.number = 1 + (this.isAtWrite ? random.pick([0, 0, 0, 1, 1, 2]) : random(12));
    this.#batchesLeft = this.number;
    this.faults = {
      "a half-failed batch": { fail_write: { after: random(3), times: 1 + random(3) } },
      "a busy Office": { busy: { times: 1 + random(4), on: random.pick(["any", "write"]) } },
      "a cell being edited": { cell_edit: true },
    }[this.kind];
  }

  get isOfOffice() {
    return !(this.kind in OF_THE_USER);
  }

  get isReload() {
    return this.kind.includes("reload");
  }

  toString() {
    const details = this.faults ? ` ${JSON.stringify(this.faults)}` : "";
    return `at ${this.isAtWrite ? "write batch" : "batch"} ${this.number}: ${this.kind}${details}`;
  }

  begin() {
    return this.desk.intercept(async (body) => {
      if (this.hasStruck || (this.isAtWrite && !mayWrite(body))) return undefined;
      if (--this.#batchesLeft > 0) return undefined;
      this.hasStruck = true;
      this.#pending = this.#strike(body);
      return this.#pending;
    });
  }

  async #strike(body) {
    const { desk, kind, faults } = this;
    if (faults) await desk.workbench.ask("faults", faults);
    else if (kind === "Stop") await desk.stop();
    else if (this.isReload) {
      if (kind.includes("after")) await desk.workbench.ask("sync", JSON.parse(body));
      await desk.reload();
      this.#onReload();
      return LOST;
    } else {
      await desk.fastForward(PAST_THE_TIMEOUT_MS);
      // The pane needs a moment to notice the time.
      await sleep(3);
      if (kind === "a lost batch") return LOST;
    }
    return undefined;
  }

  /** Lets Office work again. */
  async lift() {
    await this.#pending;
    if (this.faults && this.hasStruck) await this.desk.workbench.ask("faults", {});
  }
}

const streamed = (body) => (response) => response.writeHead(200, { "Content-Type": "text/event-stream" }).end(body);
const HALF_A_CALL = { index: 0, id: "cut", function: { name: "write_range", arguments: '{"range":"A1","val' } };

export const PROVIDER_FAULTS = {
  "status 429": refusal(429, "Slow down", { "Retry-After": "0" }),
  "status 400": refusal(400, "Bad request"),
  "status 500": refusal(500, "Overloaded"),
  "a stream cut in its text": streamed('data: {"choices":[{"delta":{"content":"Cut o'),
  "a stream cut in a call": streamed(
    `data: ${JSON.stringify({ choices: [{ delta: { tool_calls: [HALF_A_CALL] } }] })}\n\n`,
  ),
  "a stream of HTML": streamed("data: <html>\n\n"),
  "a dropped connection": (response) => response.destroy(),
  "the token limit": { text: "Too lo", finish: "length" },
};
