import { setTimeout as sleep } from "node:timers/promises";
import { brotli, promptSize, serveBundle } from "../support/bundle.js";
import { call, expect, saved, test, text } from "../support/desk.js";
import { sample } from "../support/files.js";
import { streaming } from "../support/provider.js";
import { allocated, figure, watch } from "./figures.js";

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const PARAGRAPH = `${"The **second** quarter ended above the plan, and `Net` in Sales!B2 shows by how much. ".repeat(3)}\n\n`;

test("start-up", async ({ browser }) => {
  const [site, times] = [await serveBundle(), { index: [], empty: [] }];
  for (let round = 0; round < 16; round++) {
    for (const name of ["index", "empty"]) {
      const page = await browser.newPage({ viewport: { width: 320, height: 700 } });
      const start = performance.now();
      await page.goto(`${site.address}/${name}.html`, { waitUntil: "commit" });
      await page.waitForFunction(() => document.querySelector("textarea"));
      // The first round compresses the files.
      if (round) times[name].push(performance.now() - start);
      await page.context().close();
    }
  }
  site.stop();
  figure("kB before the composer is usable, brotli", site.kilobytes(), 600);
  figure("ms to a textarea on an empty page", median(times.empty));
  figure("ms to the composer", median(times.index));
  figure("  as a ratio", median(times.index) / median(times.empty), 2.5);
});

test("each host", async ({ open, page }) => {
  let parts;
  page.on("request", (request) => parts.push(...(request.url().match(/parts\/.*\.wasm/) ?? [])));
  for (const [name, kind] of Object.entries({ Word: "docx", Excel: "xlsx", PowerPoint: "pptx" })) {
    parts = [];
    figure(`${name}: characters of system prompt and tools`, await promptSize(await open(sample(kind))), 24_000);
    const packed = await Promise.all(parts.map((part) => brotli(`dist/${part}`)));
    figure("  kB fetched after the composer, brotli", Buffer.concat(packed).length / 1000);
  }
});

/** Two messages to a turn, and every fourth turn writes. */
async function talk(desk, turns, name) {
  await desk.pane.button("New chat").click();
  for (let turn = 1; turn <= turns; turn++) {
    const write = turn % 4 ? [] : [call("write_range", { range: `H${1 + (turn % 20)}`, values: [[turn]] })];
    const { end } = await desk.turn(`${name} ${turn}`, [...write, text(`${PARAGRAPH.repeat(2)}${name} ${turn} ends.`)]);
    expect(end).toBe("answered");
    desk.provider.requests.splice(0, desk.provider.requests.length - 1);
  }
  await saved(desk.page, `${name} ${turns} ends.`);
}

/** The pane's busy time for each of 1,000 deltas, in ms, and its longest task from Send to the saved reply. */
async function stream(desk, opening = "") {
  const session = await desk.page.context().newCDPSession(desk.page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  const deltas = PARAGRAPH.repeat(20).match(/.{4}/gs).slice(0, 1000);
  let resolve;
  const promise = new Promise((done) => {
    resolve = done;
  });
  desk.provider.script(async (response) => {
    const reply = streaming(response);
    for (const content of ["Well.\n\n", ...(opening.match(/.{1,500}/gs) ?? [])]) await sleep(10, reply.write(content));
    await sleep(1000);
    const [before, start] = [await busy(), performance.now()];
    for (const [index, content] of deltas.entries())
      await sleep(start + 5 * index - performance.now(), reply.write(content));
    const spent = (await busy()) - before;
    reply.end();
    resolve(spent / deltas.length);
  });
  await desk.pane.message.fill("Talk");
  await desk.page.evaluate("longest = 0");
  await desk.page.keyboard.press("Enter");
  const perDelta = await promise;
  await sleep(2000);
  await expect(desk.pane.turns.last()).toHaveAttribute("data-end", "answered");
  return { perDelta, longest: await desk.page.evaluate("longest") };
}

/** The ms from a click on a saved chat to the frame that shows its last reply. */
async function reopen(desk, name) {
  await desk.pane.button("New chat").click();
  await desk.pane.button("Chats").click();
  return desk.pane.button(`${name} 1`).evaluate(async (button) => {
    const [start, frame] = [performance.now(), () => new Promise(requestAnimationFrame)];
    button.click();
    do await frame();
    while (!document.querySelector("main:not([hidden]) .turn:last-child .reply p"));
    await new Promise(setTimeout);
    return performance.now() - start;
  });
}

test("a long chat", async ({ open, page }) => {
  await watch(page);
  const desk = await open(sample("xlsx"), { mode: "accept" });
  await talk(desk, 10, "Short");
  await desk.pane.button("New chat").click();
  const empty = await stream(desk);
  await desk.pane.button("New chat").click();
  const late = await stream(desk, PARAGRAPH.repeat(100_000 / PARAGRAPH.length));
  await talk(desk, 250, "Long");
  const long = await stream(desk);
  figure("Streaming 200 deltas a second: ms of work for each, in an empty chat", empty.perDelta);
  figure("  in a chat of 500 messages, as a ratio", long.perDelta / empty.perDelta, 1.5);
  figure("  at the end of a 100 kB reply, as a ratio", late.perDelta / empty.perDelta, 1.5);
  figure("  tasks over 50 ms: the longest, or 0", Math.max(empty.longest, late.longest, long.longest), 50);

  const times = { Short: [], Long: [] };
  for (let round = 0; round < 7; round++)
    for (const name of ["Short", "Long"]) times[name].push(await reopen(desk, name));
  figure("ms to open a saved chat of 20 messages", median(times.Short));
  figure("  one of 500, as a ratio", median(times.Long) / median(times.Short), 3);
});

test("memory", async ({ open, page }) => {
  await watch(page);
  const [desk, session] = [await open(sample("xlsx"), { mode: "accept" }), await page.context().newCDPSession(page)];
  const after = async (turns) => {
    await talk(desk, turns, `Chat of ${turns}`);
    await desk.pane.button("New chat").click();
    await sleep(2000);
    for (let pass = 0; pass < 3; pass++) await session.send("HeapProfiler.collectGarbage");
    const parts = [await allocated(page), (await session.send("Runtime.getHeapUsage")).usedSize];
    for (const [index, name] of ["Rust", "JavaScript"].entries())
      figure(`MB in use after ${turns} turns and a new chat: ${name}`, parts[index] / 1e6);
    figure(
      "  MB of WebAssembly's memory, which never shrinks",
      (await page.evaluate("memory.buffer.byteLength")) / 1e6,
    );
    figure("  DOM nodes", (await session.send("Memory.getDOMCounters")).nodes);
    return parts.reduce((sum, bytes) => sum + bytes);
  };
  const few = await after(20);
  figure("  % more in use after 200 than after 20", ((await after(200)) / few - 1) * 100, 20);
});
