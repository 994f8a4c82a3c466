// What the first release stored, in a real IndexedDB and with its sealed key. tests/tools/format-1.spec.js has the rest.

import { expect, test } from "../support/desk.js";
import { EXTENSIONS, Recording } from "../support/recordings.js";
import { putSealed } from "../support/storage.js";

const FIELDS = {
  "Custom instructions": "Use British spelling.",
  "Steps per turn": "25",
  "Pause a turn after this many tokens": "900000",
  "Max tokens": "4000",
  "Context size": "400000",
  Input: "1.5",
  Cached: "0.25",
  Output: "6",
};

for (const host of Object.keys(EXTENSIONS)) {
  test(`format 1 in ${host}: the settings, the key and the transcript are all there`, async ({
    open,
    page,
    provider,
  }) => {
    const recording = new Recording(1, host, "chat");
    const [store, { transcript }] = [recording.read("store"), recording.read("expected")];
    // The key opens only for the address that it was saved with, so requests to that are passed on.
    const { address } = recording;
    await page.route(`${address}/**`, (route) =>
      route.continue({ url: route.request().url().replace(address, provider.baseUrl) }),
    );
    const desk = await open(recording.document, { store, chat: Object.keys(store.listings)[0] });
    const { pane } = desk;
    await putSealed(page, recording.read("sealed"));
    await page.reload();

    await expect(pane.turns).toHaveCount(transcript.length);
    for (const [index, turn] of transcript.entries()) expect(await pane.read(pane.turns.nth(index))).toEqual(turn);
    await pane.turns.first().getByText("What was sent").click();
    await expect(page.locator(".sent pre")).toContainText("What is in these?");

    await desk.context();
    expect(provider.requests[0]).toMatchObject({
      key: "sk-recorded",
      headers: { "x-team": "blue" },
      body: { model: "scripted", max_tokens: 4000, reasoning_effort: "high" },
    });
    if (host === "word") {
      await desk.use("read_attachment", { name: "letter.pdf", look: true });
      expect(provider.lastMessage).toContainEqual(expect.objectContaining({ type: "image_url" }));
    }

    await pane.button("Settings").click();
    for (const [name, value] of Object.entries(FIELDS)) await expect(pane.field(name)).toHaveValue(value);
    await expect(page.getByLabel("Accept all edits")).toBeChecked();
    for (const [index, model, hint] of [
      [1, "forgetful", "Paste your key"],
      [0, "listed", "Saved for this address"],
    ]) {
      await pane.field("Saved connections").selectOption({ index });
      await expect(pane.field("Model")).toHaveValue(model);
      await expect(pane.field("API key")).toHaveAttribute("placeholder", hint);
    }
    await expect(pane.field("Context size")).toHaveAttribute("placeholder", "500000, as the provider says");
    await expect(pane.field("Cache lifetime").locator(":checked")).toHaveText(/^1 hour/);
  });
}
