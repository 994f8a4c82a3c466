// Each protocol, and each way for a request to go wrong.

import { call, expect, FIX, never, refusal, test, text } from "../support/desk.js";
import { sample } from "../support/files.js";
import { PROTOCOLS } from "../support/protocols.js";

const READ = { name: "read_doc_section", input: { from: 1, to: 1 } };
const thinking = (step, more) => ({ reasoning: `Thought ${step} é.`, isSigned: true, ...more });

for (const protocol of Object.keys(PROTOCOLS)) {
  test(`${protocol}: 20 steps and the next message each extend the last request, with their reasoning intact`, async ({
    open,
  }) => {
    const desk = await open(sample("docx"), { protocol, key: "sk-secret", mode: "accept" });
    const parallel = thinking(0, {
      text: "Fixing.",
      calls: [{ name: "edit_doc_text", input: FIX }, READ, { name: "missing", input: {} }],
    });
    const reads = Array.from({ length: 18 }, (_, step) => thinking(step + 1, { calls: [READ] }));
    const turn = await desk.turn("Improve it", [parallel, ...reads, thinking(19, text("Done."))]);
    expect(turn).toMatchObject({
      end: "answered",
      text: "Fixing.\n\nDone.",
      usage: { input: 2000, output: 200, cached: 800 },
    });
    expect(turn.calls.slice(0, 3).map((call) => call.status)).toEqual(["done", "done", "failed"]);
    expect(turn.reasoning).toMatch(/^Thought 0 é.\n\nThought 1 é.*Thought 19 é.$/s);
    expect((await desk.turn("Thanks", [text("Welcome.")])).end).toBe("answered");
    expect(desk.provider.requests.map((request) => request.key)).toEqual(Array(21).fill("sk-secret"));
    expect(desk.provider.requests[20].raw.match(/Thought \d+/g)).toHaveLength(20);
    await expect(desk.page.locator(".usage").first()).toHaveText("Tokens: 2000 in (800 cached), 200 out");
  });
}

test("the provider can change in the middle of a chat, by the quick switch too, and old reasoning is not replayed", async ({
  open,
}) => {
  const desk = await open(sample("docx"), { model: "first" });
  const { pane, provider } = desk;
  provider.allowsRewriting = true;
  const turn = async () => {
    expect((await desk.turn("Read", [thinking(1, { calls: [READ] }), thinking(2, text("Read."))])).end).toBe(
      "answered",
    );
    expect(provider.requests.at(-2).raw).not.toContain("Thought");
  };
  await turn();
  for (const protocol of ["gemini", "anthropic", "openai-responses"]) {
    await pane.button("Settings").click();
    await pane.field("Saved connections").selectOption({ label: "Add a connection…" });
    await pane.describe({ protocol, baseUrl: provider.baseUrl, model: protocol });
    await pane.button("Save").click();
    await turn();
  }
  await pane.field("Connection in use").selectOption({ index: 0 });
  await turn();
  expect(provider.requests.at(-1).body.model).toBe("first");
  expect(provider.requests.at(-1).history).toHaveLength(19);
});

test("a refused option is left out, once and for the rest of the chat", async ({ open }) => {
  const desk = await open(sample("docx"), { protocol: "openai-responses" });
  await desk.set("Advanced", "Reasoning effort", { label: "High" });
  const turn = await desk.turn("Hi", [
    refusal(400, "Your organization must be verified to generate reasoning summaries."),
    text("Hi."),
  ]);
  expect(turn).toMatchObject({
    end: "answered",
    notices: [expect.stringContaining("refused the request to show the reasoning")],
  });
  await desk.turn("Again", [text("Hi.")]);
  expect(desk.provider.requests.map(({ body }) => body.reasoning)).toEqual([
    { effort: "high", summary: "auto" },
    { effort: "high" },
    { effort: "high" },
  ]);
});

test("a busy provider gets a countdown, which Stop cancels, and an error a Retry button", async ({ open }) => {
  const desk = await open(sample("docx"));
  const soon = (status) => refusal(status, "Busy", { "retry-after-ms": "10" });
  expect((await desk.turn("Hi", [soon(503), soon(408), text("Hi.")])).end).toBe("answered");

  desk.provider.script(refusal(429, "Slow down", { "Retry-After": "50" }));
  const waiting = await desk.pane.say("Again");
  await expect(waiting.getByRole("timer")).toContainText(/rate limit.*Slow down.*Trying again in 4\d s/s);
  await desk.pane.button("Stop").click();
  await expect(waiting).toHaveAttribute("data-end", "stopped");
  expect(desk.provider.requests).toHaveLength(4);

  expect((await desk.turn("Once more", [soon(500), soon(500), soon(500)])).end).toBe("error");
  desk.provider.script(text("At last."));
  await desk.pane.button("Retry").click();
  await expect(desk.pane.turns.last()).toHaveAttribute("data-end", "answered");
  expect(desk.provider.requests.at(-1).raw).toBe(desk.provider.requests.at(-2).raw);
});

test("a stream that is too large, broken, a web page or cut ends in a clear message and a usable chat", async ({
  open,
}) => {
  const desk = await open(sample("docx"));
  const half = 'data: {"choices":[{"delta":{"content":"Half"}}]}\n\n';
  for (const [reply, cause] of [
    [(response) => response.write(`data: "${"x".repeat(8_100_000)}`), "more than 8 MB"],
    [(response) => response.end("data: {oops\n\n"), "broken JSON"],
    [(response) => response.end("<!doctype html><p>Sign in"), "a web page"],
    [(response) => response.writeHead(404).end("<html>nginx</html>"), "There is no Chat Completions service"],
    [(response) => response.write(half, () => response.destroy()), "ended before the reply was complete"],
  ]) {
    expect(await desk.turn("Hi", [reply])).toMatchObject({ end: "error", notices: [expect.stringContaining(cause)] });
  }
  await desk.context();
});

test("a stream ends after 120 seconds of silence, or 10 minutes in all", async ({ open, page }) => {
  await page.clock.install();
  const desk = await open(sample("docx"));
  desk.provider.script({ text: "Hm", until: never });
  let turn = await desk.pane.say("Hi");
  await expect(turn.locator(".reply")).toHaveText("Hm");
  await page.clock.fastForward(110_000);
  await expect(turn).not.toHaveAttribute("data-end");
  await page.clock.fastForward(10_000);
  await expect(turn.locator(".notice")).toContainText("nothing for 120 seconds");

  const stream = new Promise((resolve) => desk.provider.script(resolve));
  turn = await desk.pane.say("Again");
  for (let minutes = 1; minutes <= 10; minutes++) {
    (await stream).write('data: {"choices":[{"delta":{"content":"x"}}]}\n\n');
    await expect(turn.locator(".reply")).toHaveText("x".repeat(minutes));
    await page.clock.fastForward(minutes < 10 ? 55_000 : 105_000);
  }
  await expect(turn.locator(".notice")).toContainText("after 10 minutes");
});

test("a cut reply links to Max tokens, and prices give a cost for the turn and the chat", async ({ open }) => {
  const desk = await open(sample("docx"));
  const { pane, page } = desk;
  await desk.turn("Hi", [{ text: "Lo", finish: "length" }]);
  await pane.button("Max tokens").click();
  await pane.field("Max tokens").fill("1.5");
  await pane.field("Input").fill("100");
  await expect(page.getByRole("alert")).toContainText("Enter a whole number from 16 to 2000000.");
  await pane.field("Max tokens").fill("8,192");
  await pane.field("Output").fill("200,5");
  await pane.button("Back to the chat").click();
  await desk.turn("Again", [text("Long")]);
  expect(desk.provider.requests[1].body.max_tokens).toBe(8192);
  await expect(page.locator(".usage").last()).toHaveText("Tokens: 100 in (40 cached), 10 out, $0.0120");
  await expect(page.locator(".total")).toHaveText("220 tokens, $0.0120");
});

test("the cap on tokens pauses the turn and asks", async ({ open }) => {
  const desk = await open(sample("docx"));
  await desk.set("Behavior", "Pause a turn after this many tokens", "200");
  desk.provider.improvise = () => call(READ.name, READ.input);
  const turn = await desk.pane.say("Read on");
  await expect(desk.pane.card).toContainText("has used 220 tokens");
  await desk.pane.button("Continue").click();
  await expect(desk.pane.card).toContainText("has used 440 tokens");
  await desk.pane.button("Cancel").click();
  await expect(turn.locator(".notice")).toHaveText("Ended at the token cap.");
  expect(desk.provider.requests).toHaveLength(4);
});
