// `map_with_model` in Excel. What a faulty provider can do to it is tested in `crates/agent`.

import { answering, itemsOf } from "../support/attachments.js";
import { call, expect, never, refusal, test, text } from "../support/desk.js";
import { valuesOf, workbook } from "../support/workbooks.js";

const [TOPICS, MOODS] = [
  ["Price", "Delivery", "Quality"],
  ["Good", "Bad"],
];
const tag = (comment) => {
  const number = Number(comment.match(/\d+/)[0]);
  return { Topic: TOPICS[number % 3], Mood: MOODS[number % 2] };
};
const TAG = {
  range: "Comments",
  columns: ["Comment"],
  instruction: "Tag it.",
  outputs: [
    { name: "Topic", labels: TOPICS },
    { name: "Mood", labels: MOODS },
  ],
};
const comments = (count) => [
  ["Id", "Comment"],
  ...Array.from({ length: count }, (_, index) => [index, index % 100 === 7 ? null : `Remark ${index}`]),
];
const filled = async (desk) =>
  (await valuesOf(desk, "Comments")).values.map((row) => row.filter((value) => value !== "" && value !== null));

test("8,000 comments are tagged across a rate limit, a reload and the cap, and none is paid for twice", async ({
  open,
  page,
  provider,
}) => {
  test.slow();
  const rows = comments(8000);
  const desk = await open(await workbook({ Comments: rows }));
  const before = await filled(desk);
  await desk.set("Advanced", "Input", "1");
  await desk.set("Advanced", "Output", "5");
  const answered = [];
  let [requests, hangsAfter] = [0, 40];
  provider.allowsRewriting = true;
  provider.improvise = (request) => {
    const items = itemsOf(request);
    if (!items) return request.history.at(-1).role === "tool" ? text("Done.") : call("map_with_model", TAG);
    if (++requests === 10) return refusal(429, "Slow down.", { "Retry-After": "1" });
    if (requests > hangsAfter) return () => never;
    answered.push(...items.map((item) => item.text));
    return answering(items, tag);
  };

  await desk.pane.say("Tag them");
  await expect(desk.pane.card).toContainText("Send 7920 rows to the model");
  await expect(desk.pane.card).toContainText(
    /About \d+ tokens in and \d+ out, in 159 requests.*costs about \$\d\.\d\d/,
  );
  expect(requests).toBe(0);
  await desk.pane.button("Approve").click();
  await expect.poll(() => requests).toBe(44);
  await expect(page.locator(".progress")).toContainText("Asking the model: 1950 of 7920");

  await page.reload();
  hangsAfter = Infinity;
  await desk.set("Behavior", "Pause a turn after this many tokens", "30000");
  await desk.pane.button("Continue").click();
  await expect(desk.pane.card).toContainText("Of 7920 in all, 1950 have answers from before");
  await expect(desk.pane.card).toContainText("It will stop at your token cap");
  await desk.pane.button("Approve").click();
  await expect(desk.pane.card).toContainText("reaches your cap");
  expect(answered.length).toBe(1950 + 20 * 50);
  await desk.pane.button("Cancel").click();
  expect(await filled(desk)).toEqual(before);

  await desk.set("Behavior", "Pause a turn after this many tokens", "");
  const turn = await desk.pane.say("Go on");
  await desk.pane.finish(turn);
  expect((await desk.pane.read(turn)).receipt).toContain("Write the answers for 7920 rows: done.");
  expect([answered.length, new Set(answered).size]).toEqual([7920, 7920]);
  const tagged = ([id, comment]) => (comment ? [id, comment, ...Object.values(tag(comment))] : [id]);
  expect(await filled(desk)).toEqual([["Id", "Comment", "Topic", "Mood"], ...rows.slice(1).map(tagged)]);
  await desk.press("Undo");
  expect(await filled(desk)).toEqual(before);
});

test("a bulk job asks even where edits do not, obeys Stop, and writes text as text", async ({ open, provider }) => {
  const desk = await open(await workbook({ Comments: [["Comment"], ["a"], ["b"], ["a"], ["c"]] }), { mode: "accept" });
  const input = { range: "Comments", instruction: "Shout.", outputs: [{ name: "comment" }] };
  provider.allowsRewriting = true;
  expect(await desk.use("map_with_model", input, "reject")).toMatchObject({ asked: true, status: "rejected" });
  expect(provider.requests.filter(itemsOf)).toEqual([]);

  provider.script(call("map_with_model", input), () => never);
  const stopped = await desk.pane.say("Go on");
  await desk.pane.button("Approve").click();
  await expect.poll(() => provider.requests.filter(itemsOf).length).toBe(1);
  await desk.pane.button("Stop").click();
  await desk.pane.finish(stopped);
  expect((await desk.pane.read(stopped)).calls).toMatchObject([
    { status: "cancelled", result: expect.stringContaining("Nothing was written") },
  ]);

  provider.improvise = (request) =>
    itemsOf(request)
      ? answering(itemsOf(request), (text) => ({ comment: { a: "=1+1", b: "007" }[text] }))
      : text("Done.");
  const { calls } = await desk.turn("Go on", [call("map_with_model", input)]);
  expect(calls[0].result).toContain("The model gave no usable answer for row 5.");
  expect(await filled(desk)).toEqual([["Comment"], ["=1+1"], ["007"], ["=1+1"], ["c"]]);
});
