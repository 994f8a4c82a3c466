// The desk without a browser: crates/headless runs the session, the host and the workbench, and takes commands as lines
// of JSON. `base.js` describes its methods. A turn is its number.

import { spawn } from "node:child_process";
import { extname } from "node:path";
import { createInterface } from "node:readline";
import { expect } from "@playwright/test";
import { Workbench } from "../../../crates/xtask/js/workbench.js";
import { OFFICE_JS, objectModel, TYPINGS } from "../object-model.js";
import { Desk } from "./base.js";

const PROGRAM = process.env.DESKHAND_HEADLESS ?? "target/debug/deskhand-headless";
const APPLICATIONS = { ".docx": "Word", ".xlsx": "Excel", ".pptx": "PowerPoint" };

export class HeadlessDesk extends Desk {
  /** The commands that have no answer yet, by their id. */
  #pending = new Map();
  #lastId = 0;
  #interceptor;
  /** Why the program ended, unless the test ended it. */
  crash;

  /** `store` is what the pane would find in its storage, and `chat` is the id of the saved chat to open. */
  static async start(file, provider, { profile = "365-windows", locale = "en-US", store, chat }) {
    const folders = ["--pane", ".", "--office-js", OFFICE_JS, "--typings", TYPINGS];
    const program = spawn(PROGRAM, [file, ...folders, "--profile", profile, "--locale", locale], {
      stdio: ["pipe", "pipe", "inherit"],
    });
    const lines = createInterface(program.stdout);
    const address = await new Promise((resolve, reject) => {
      lines.on("line", (line) => line.startsWith("http://") && resolve(line));
      program.once("error", reject).once("exit", () => reject(new Error(`the workbench could not open ${file}`)));
    });
    const desk = new HeadlessDesk(new Workbench(program, address), provider);
    // IronCalc prints its remarks on a file there too.
    lines.on("line", (line) => line.startsWith('{"') && desk.#receive(JSON.parse(line)));
    program.once("exit", (code) => desk.#end(code));
    program.stdin.on("error", () => {});
    const model = objectModel(APPLICATIONS[extname(file).toLowerCase()]);
    await desk.#ask("open", { address, objectModel: model, store, chat });
    return desk;
  }

  #ask(command, details) {
    if (this.crash) throw new Error(this.crash);
    const id = ++this.#lastId;
    this.workbench.server.stdin.write(`${JSON.stringify({ id, command, ...details })}\n`);
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  async #receive({ id, value, error, batch, body }) {
    if (batch !== undefined) return this.#ask("release", { batch, ...(await this.#interceptor?.(body)) });
    const { resolve, reject } = this.#pending.get(id);
    this.#pending.delete(id);
    return error === undefined ? resolve(value ?? undefined) : reject(new Error(error));
  }

  #end(code) {
    if (this.workbench.server.killed) return;
    this.crash = `deskhand-headless ended with status ${code}`;
    for (const { reject } of this.#pending.values()) reject(new Error(this.crash));
  }

  say(message) {
    return this.#ask("say", { message });
  }

  turnAt(number) {
    return number;
  }

  async finish(_turn, answer = "approve") {
    for (let card = await this.card(); card; card = await this.card()) {
      const approval = answer === "overwrite" && !card.canOverwrite ? "approve" : answer;
      await this.answer({ approval, questions: "first options", pause: "wrap up" }[card.kind]);
    }
  }

  read(turn) {
    return this.#ask("read", { turn });
  }

  async ended(turn) {
    expect(await this.card(), "a card keeps the turn from ending").toBeUndefined();
    return this.read(turn);
  }

  transcript() {
    return this.#ask("transcript");
  }

  card() {
    return this.#ask("card");
  }

  async answer(choice, reason = "") {
    await this.#ask("answer", { choice, reason });
  }

  progress() {
    return this.#ask("progress");
  }

  stop() {
    return this.#ask("stop");
  }

  resume(turn) {
    return this.#ask("resume", { turn });
  }

  receipt(turn) {
    return this.#ask("receipt", { turn });
  }

  reverse(name, turn) {
    return this.#ask("reverse", { button: name, turn });
  }

  follow(turn, label) {
    return this.#ask("follow", { turn, label });
  }

  async attach(files) {
    const refusals = [];
    for (const { name, buffer } of [files].flat())
      refusals.push(await this.#ask("attach", { name, base64: buffer.toString("base64") }));
    return refusals.filter(Boolean);
  }

  turnSwitchOn() {
    return this.#ask("turnSwitchOn");
  }

  limitations() {
    return this.#ask("limitations");
  }

  knowsContextSize() {
    return this.#ask("knowsContextSize");
  }

  interceptAll(handler) {
    this.#interceptor = handler;
    return this.#ask("intercept", { on: Boolean(handler) });
  }

  fastForward(milliseconds) {
    return this.#ask("fastForward", { milliseconds });
  }

  reload() {
    return this.#ask("reload");
  }

  /** What is in storage, as `{shelf: {key: text}}`. */
  store() {
    return this.#ask("store");
  }

  /** Runs *Check this Office*, and gives its report. */
  selfTest() {
    return this.#ask("selfTest");
  }

  /** The host's tools that no case of *Check this Office* sees succeed. */
  toolsWithoutCase() {
    return this.#ask("toolsWithoutCase");
  }
}
