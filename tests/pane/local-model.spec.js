// `cargo xtask local-model` runs this. The model is too weak for a task, so only the transport is judged.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, test } from "../support/desk.js";
import { documentWith } from "../support/files.js";

let server;
let address;

test.beforeAll(async () => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const [program, ...flags] = JSON.parse(process.env.DESKHAND_LLAMA);
  const more = `--host 127.0.0.1 --port ${port} -np 1 -c 8192 --temp 0 --jinja --alias smol --offline`;
  server = spawn(program, [...flags, ...more.split(" ")], { stdio: "ignore" });
  address = `http://127.0.0.1:${port}`;
  await expect
    .poll(
      () =>
        fetch(`${address}/health`).then(
          (it) => it.ok,
          () => false,
        ),
      { timeout: 60_000 },
    )
    .toBe(true);
});

test.afterAll(() => server?.kill());

for (const protocol of ["openai-chat", "openai-responses", "anthropic"]) {
  test(`llama.cpp streams replies into the pane over ${protocol}`, async ({ open }) => {
    const file = await documentWith("<w:p><w:r><w:t>The sky is blue.</w:t></w:r></w:p>");
    const desk = await open(file, {
      preset: "llama.cpp",
      protocol,
      baseUrl: `${address}/v1`,
      model: "smol",
      stepLimit: 2,
    });
    await desk.set("Advanced", "Max tokens", "48");
    await desk.pane.button("Settings").click();
    await desk.pane.button("List models").click();
    await expect(desk.page.locator(".models [aria-pressed=true]")).toHaveText("smol");
    await desk.pane.button("Back to the chat").click();
    // The second message sends the first reply back, in the server's own form.
    for (const message of ["Say hello.", "Read paragraph 1. Use the tool."]) {
      const turn = await desk.turn(message, [], "reject");
      console.log(
        protocol,
        JSON.stringify({
          end: turn.end,
          text: turn.text,
          calls: turn.calls.map((call) => call.name),
          usage: turn.usage,
        }),
      );
      expect(["answered", "truncated", "step_limit"], turn.notices.join()).toContain(turn.end);
      expect(turn.text.length + turn.calls.length).toBeGreaterThan(0);
      expect(turn.usage.input).toBeGreaterThan(1000);
    }
  });
}
