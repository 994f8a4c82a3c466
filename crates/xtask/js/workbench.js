// Starts the workbench and a browser, for `cargo xtask run` and for the browser tests.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** Keeps Chromium from calling home. */
export const launchOptions = {
  executablePath: process.env.CHROMIUM,
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    // The whole browser would ask Google about every form. A `--disable-features` would replace Playwright's own.
    "--autofill-server-url=about:blank",
  ],
};

export class Workbench {
  /**
   * @param {string} file
   * @param {{ profile?: string, theme?: string, locale?: string, pane?: string }} options `pane` is another folder to serve the add-in from
   */
  static async start(file, { profile = "365-windows", theme = "light", locale = "en-US", pane } = {}) {
    /** @type {string[]} */
    const [program, ...flags] = JSON.parse(process.env.DESKHAND_WORKBENCH ?? "[]");
    if (!program) throw new Error("DESKHAND_WORKBENCH is not set: start this through `cargo xtask`");
    if (pane) flags[flags.indexOf("--pane") + 1] = pane;
    const server = spawn(program, [file, ...flags, "--profile", profile, "--theme", theme, "--locale", locale], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    // IronCalc prints its remarks on a file there too.
    const address = await new Promise((resolve) => {
      createInterface(server.stdout).on("line", (line) => line.startsWith("http://") && resolve(line));
      server.once("exit", resolve);
    });
    if (typeof address !== "string") throw new Error(`the workbench could not open ${file}`);
    return new Workbench(server, address);
  }

  /**
   * @param {import("node:child_process").ChildProcess} server
   * @param {string} address
   */
  constructor(server, address) {
    this.server = server;
    this.address = address;
  }

  /**
   * A route of the control API, which docs/dev/workbench.md lists.
   * @param {string} route
   * @param {object} [body]
   */
  async ask(route, body) {
    const post = body && {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    };
    const response = await fetch(`${this.address}api/${route}`, post);
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  /**
   * Does each action in turn as the user, and gives the selection afterwards. docs/dev/workbench.md lists them.
   * @param {...{ do: string, ref?: string, [option: string]: unknown }} actions
   */
  async act(...actions) {
    let selection = "";
    for (const action of actions) ({ selection } = await (await this.ask("act", action)).json());
    return selection;
  }

  /** @returns {Promise<{ syncs: number, writes: number, held: number, lacks: string[], unimplemented: string[], selection: string }>} */
  async stats() {
    return (await this.ask("stats")).json();
  }

  async file() {
    return Buffer.from(await (await this.ask("file")).arrayBuffer());
  }

  stop() {
    this.server.kill();
  }
}
