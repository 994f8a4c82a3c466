// Files to attach, and a model for bulk jobs.

import { seeded } from "./workbooks.js";

export const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

/** All that the model can read of an attached file, page by page. */
export async function readWhole(desk, name) {
  const pages = [];
  for (let from = {}; from; ) {
    const { result } = await desk.use("read_attachment", { name, ...from });
    const more = result.match(/More follows\. Call again with part (".*") and skip (\d+)\./);
    pages.push(result);
    from = more && { part: JSON.parse(more[1]), skip: Number(more[2]) };
  }
  return pages.join("\n");
}

async function rendered(page, html, capture) {
  const other = await page.context().newPage();
  await other.setContent(html);
  const bytes = await capture(other);
  await other.close();
  return bytes;
}

/** As Chromium prints it. */
export const pdf = (page, ...pages) =>
  rendered(page, pages.map((html) => `<div style="break-after: page">${html}</div>`).join(""), (it) => it.pdf());

export const picture = (page, width, height, type = "png") =>
  rendered(page, `<div style="width: ${width}px; height: ${height}px; background: #c00">Logo</div>`, (it) =>
    it.locator("div").screenshot({ type }),
  );

/** A list of orders of about so many bytes, as a German Excel saves it. */
export function orders(bytes) {
  const [random, lines] = [seeded(7), ["Id;Customer;City;Day;Units;Price;Net;Paid;Team;Note"]];
  for (let size = 0; size < bytes; size += lines.at(-1).length + 2) {
    const [id, day] = [String(lines.length).padStart(8, "0"), `${10 + random(18)}.0${1 + random(9)}.2025`];
    const numbers = [1 + random(99), `${random(999)},${10 + random(90)}`, `${1 + random(99)}.${100 + random(900)},50`];
    const rest = [random(2) ? "TRUE" : "FALSE", `Team ${random(9)}`, `Delivery note ${random(99999)}`];
    lines.push([id, `Customer ${random(99999)}`, `City ${random(500)}`, day, ...numbers, ...rest].join(";"));
  }
  return { text: lines.join("\r\n"), rows: lines.length - 1 };
}

/** The items of a request, if it belongs to a bulk job. */
export const itemsOf = (request) => (request.body.tools ? undefined : JSON.parse(request.history[0].content));

/** A reply with the answers in reverse order. It comes in one piece, so that thousands of items are quick. */
export const answering = (items, answer) => (response) => {
  const content = items.map(({ id, text }) => JSON.stringify({ id, ...answer(text) })).reverse();
  const choices = [{ index: 0, delta: { content: content.join("\n") }, finish_reason: "stop" }];
  const event = { choices, usage: { prompt_tokens: 1000, completion_tokens: 500 } };
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  response.end(`data: ${JSON.stringify(event)}\n\ndata: [DONE]\n\n`);
};
