// Running a script in the pane, and reading what its receipt says.

import { readFile } from "node:fs/promises";
import { call, expect, text } from "./desk.js";

const lastLine = async (desk, turn) => (await desk.receipt(turn)).lines.at(-1);

/** Runs a script whose cards are all approved, and gives its line on the receipt with the model's result. */
export async function script(desk, code, status = "done") {
  desk.provider.improvise = () => ({ text: "Noted." });
  const used = await desk.use("execute_office_js", { code });
  expect(used.status, `${code}\n${used.result}`).toBe(status);
  return { ...(await lastLine(desk)), result: used.result };
}

/** Starts a script, and approves its first card. */
export async function started(desk, code) {
  desk.provider.improvise = () => ({ text: "Noted." });
  desk.provider.script(call("execute_office_js", { code }), text("Done."));
  const turn = await desk.say("Go on");
  await desk.card();
  await desk.answer("approve");
  return turn;
}

/** Keeps the pane from taking a busy machine for a script that pauses. */
export async function withoutPauses({ page }) {
  const body = (await readFile("assets/sandbox/relay.js", "utf8")).replace(/PAUSE_MS = \d+/, "PAUSE_MS = 60_000");
  await page.route("**/sandbox/relay.js", (route) => route.fulfill({ body, contentType: "text/javascript" }));
}

/** Presses Undo or Redo, which must not ask, and gives the script's status. */
export async function pressed(desk, name, turn) {
  const { lines, alert } = await desk.press(name, turn);
  expect(alert).toBe("");
  return lines.at(-1).status;
}

/** Each script changes what `look` sees, Undo takes all of it back, and Redo makes it again. */
export async function expectUndoable(desk, look, scripts) {
  for (const code of scripts) {
    const before = await look();
    const { details, status } = await script(desk, code);
    expect([status, details.filter((line) => line.startsWith("Undo"))], code).toEqual(["done.", []]);
    const after = await look();
    expect(after, code).not.toEqual(before);
    for (const [name, expected, said] of [
      ["Undo", before, "undone."],
      ["Redo", after, "done."],
      ["Undo", before, "undone."],
    ]) {
      expect(await pressed(desk, name), `${name} of ${code}`).toBe(said);
      expect(await look(), `${name} of ${code}`).toEqual(expected);
    }
  }
}
