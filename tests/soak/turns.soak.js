// 1,000 seeded turns, with faults of the provider and of Office, Stops and reloads. Every write adds a word of its own
// to the document, so each receipt can be held against the file.

import { setTimeout as sleep } from "node:timers/promises";
import { strFromU8, unzipSync } from "fflate";
import { call, expect, never, refusal, test, text } from "../support/desk.js";
import { documentWith, sample } from "../support/files.js";
import { seeded, state } from "../support/workbooks.js";

const [CHATS, TURNS] = [20, 50];
const mark = (turn) => `zq${turn}z`;

async function words(desk, parts) {
  const files = Object.entries(unzipSync(await desk.workbench.file())).filter(([name]) => parts.test(name));
  return files.map(([, bytes]) => strFromU8(bytes).replace(/<[^>]*>/g, "")).sort();
}

const slots = Array.from({ length: 2 * TURNS }, (_, slot) => `<w:p><w:r><w:t>Slot ${slot} here.</w:t></w:r></w:p>`);
const script = (code) => ["execute_office_js", { code }];
const HOSTS = [
  {
    name: "Word",
    file: () => documentWith(slots.join("")),
    content: (desk) => words(desk, /^word\/document\.xml$/),
    read: ["search_doc_text", { query: "Slot 1" }],
    writes: (word, turn) => [
      [
        "edit_doc_text",
        { edits: [turn, turn + TURNS].map((it) => ({ old_text: `Slot ${it} here`, new_text: `Slot ${it} ${word}` })) },
      ],
      ["insert_doc_content", { markdown: `# ${word}\n\n- ${word}\n- **${word}**` }],
      ["insert_doc_content", { markdown: `| ${word} | ${word} |\n|-|-|\n| ${word} | ${word} |\n\n${word}` }],
      script(`context.document.body.paragraphs.getFirst().insertText("${word} ", "Start")`),
    ],
  },
  {
    name: "Excel",
    file: () => sample("xlsx"),
    content: state,
    read: ["read_range", { range: "Sales" }],
    writes: (word, turn) => [
      [
        "write_range",
        { range: `Sales!K${turn + 1}`, values: [[word]], more: [{ range: `Targets!K${turn + 1}`, values: [[word]] }] },
      ],
      ["write_range", { range: `Sales!K${turn + 1}:M${turn + 1}`, values: [[`="${word}"&A1`]] }],
      ["edit_sheets", { sheets: [{ name: word, action: "add" }] }],
      script(`context.workbook.worksheets.getItem("Sales").getRange("K${turn + 1}").values = [["${word}"]]`),
    ],
  },
  {
    name: "PowerPoint",
    file: () => sample("pptx"),
    content: (desk) => words(desk, /^ppt\/(slides|notesSlides)\/\w+\.xml$/),
    read: ["get_presentation_structure", {}],
    writes: (word, turn) => [
      ["build_slides", { slides: [{ layout: "Title and Content", title: word, texts: [word] }] }],
      ["build_slides", { slides: [{ layout: "Title and Content", title: word, texts: [word], notes: word }] }],
      [
        "insert_slide_element",
        { elements: ["1", "2"].map((slide) => ({ slide, kind: "text_box", text: word, left: turn * 9, top: 9 })) },
      ],
      script(`context.presentation.slides.getItemAt(0).shapes.addTextBox("${word}")`),
    ],
  },
];

const streamed = (body) => (response) => response.writeHead(200, { "Content-Type": "text/event-stream" }).end(body);
const PROVIDER_FAULTS = [
  refusal(429, "Slow down", { "Retry-After": "0" }),
  refusal(400, "Bad request"),
  streamed('data: {"choices":[{"delta":{"content":"Cut o'),
  streamed("data: <html>\n\n"),
  (response) => response.destroy(),
  { text: "Too lo", finish: "length" },
  call("no_such_tool", "{"),
];
const hostFaults = (random) => [
  { fail_write: { after: random(4), times: 1 + random(3) } },
  { busy: { times: 1 + random(3), on: random(2) ? "any" : "write" } },
  { latency_ms: 20 + random(40) },
];

/** Each turn's message with its receipt. */
async function receipts({ page, pane }) {
  await page.getByRole("log").waitFor({ state: "attached" });
  while (await pane.button("Show earlier messages").isVisible()) await pane.button("Show earlier messages").click();
  await expect(page.locator(".receipt", { hasText: "Office has not answered yet" })).toHaveCount(0);
  const all = await pane.turns.evaluateAll((turns) =>
    turns.map((turn) => [".message", ".lines"].map((part) => turn.querySelector(part)?.textContent)),
  );
  return Object.fromEntries(all.filter(([, receipt]) => receipt));
}

/** A stopped write goes on to the end of its batch, and a held one starts when it is let go. */
async function settled(desk) {
  await desk.workbench.ask("faults", {});
  for (let before, syncs = -1; syncs !== before; await sleep(120))
    [before, syncs] = [syncs, (await desk.workbench.stats()).syncs];
}

for (let chat = 0; chat < CHATS; chat++) {
  const host = HOSTS[chat % HOSTS.length];
  test(`chat ${chat}, in ${host.name}`, async ({ open, page, provider }) => {
    const random = seeded(chat + 1 + Number(process.env.SEED ?? 0) * CHATS);
    const pick = (choices) => choices[random(choices.length)];
    const desk = await open(await host.file(), {
      mode: chat % 2 ? "ask" : "accept",
      profile: pick(["365-windows", "365-mac", "web"]),
    });
    const ends = {};
    let [replies, content, listed] = [[], JSON.stringify(await host.content(desk)), {}];
    provider.improvise = () => replies.shift() ?? text("Done.");
    // A reload loses the last moments of the history.
    provider.allowsRewriting = true;

    for (let number = 0; number < TURNS; number++) {
      const ending = pick(["finish", "finish", "finish", "finish", "stop", "reload"]);
      const writes = host.writes(mark(number), number);
      replies = [...(random(3) ? [] : [call(...host.read)]), call(...pick(random(4) ? writes.slice(0, -1) : writes))];
      if (!random(4)) replies.splice(random(replies.length + 1), 0, pick(PROVIDER_FAULTS));
      if (ending !== "finish") replies.push({ text: "Still talking", until: never });
      const hangs = ending === "finish" ? [] : [{ hang: "write" }, { hang: "any" }];
      if (!random(3)) await desk.workbench.ask("faults", pick([...hostFaults(random), ...hangs]));

      const turn = await desk.pane.say(pick([...Array(6).fill(mark(number)), "undo", "undo", "redo"]));
      if (ending === "finish") await desk.pane.finish(turn, random(10) ? "approve" : "reject");
      else {
        await desk.pane
          .button("Approve")
          .click({ timeout: 1 + random(500) })
          .catch(() => {});
        await sleep(random(200));
        await (ending === "stop" ? desk.pane.message.press("Escape") : page.reload());
      }
      await settled(desk);
      await desk.pane.button("Send").waitFor();
      const end = ending === "finish" ? await turn.getAttribute("data-end") : ending;
      ends[end] = (ends[end] ?? 0) + 1;

      const [told, now] = [await receipts(desk), JSON.stringify(await host.content(desk))];
      expect(Object.values(told).join()).not.toContain("Bad arguments");
      const inDoubt = Object.values(told).some((receipt) => receipt.includes("only part of it"));
      if (!inDoubt && JSON.stringify(told) === JSON.stringify(listed)) expect(now, `turn ${number}`).toBe(content);
      for (let earlier = 0; earlier <= number; earlier++) {
        const receipt = told[mark(earlier)] ?? "";
        if (!receipt.includes("only part of it"))
          expect(now.includes(mark(earlier)), `turn ${earlier} after ${number}: ${receipt}`).toBe(
            receipt.includes(": done."),
          );
      }
      [content, listed] = [now, told];
      await expect(page.locator(".crash")).toHaveCount(0);
    }
    provider.problems = provider.problems.filter((problem) => problem !== "aborted");
    console.log(host.name, JSON.stringify(ends));
  });
}
