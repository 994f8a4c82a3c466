// Brings batches into a form in which those of the native backend and of Microsoft's office.js can be compared.

import { expect } from "@playwright/test";

/** A batch that releases a run's objects. Nothing waits for it, so it has no fixed place among the others. */
export const isCleanUp = (body) => body.includes("_RemoveReference");

/** The batches that a page sends from now on. */
export function batchesOf(page) {
  const batches = [];
  page.on("request", (request) => request.url().endsWith("/api/sync") && batches.push(request.postData()));
  return batches;
}

/** A batch as lines, one for each action and each path, without what differs from one run to the next. */
function linesOf(body) {
  const { Actions, ObjectPaths, AutoKeepReference } = JSON.parse(body);
  // Paths are renumbered in the order of their first use.
  const ids = [...new Set([...Actions.map((action) => action.ObjectPathId), ...Object.keys(ObjectPaths).map(Number)])];
  const numbers = new Map(ids.map((id, index) => [id, `#${index}`]));
  const argumentsOf = ({ Arguments, ReferencedObjectPathIds: objects = [] } = {}) =>
    Arguments?.map((argument, index) => (objects[index] ? numbers.get(argument) : argument));
  const actions = Actions.map(({ Id, ObjectPathId, ArgumentInfo, L, ...rest }) => [
    numbers.get(ObjectPathId),
    rest,
    argumentsOf(ArgumentInfo),
    L?.map((id) => numbers.get(id)).sort(),
  ]);
  const paths = ids.map((id) => {
    const { Id, ParentObjectPathId, ArgumentInfo, ...rest } = ObjectPaths[id];
    return [numbers.get(id), rest, numbers.get(ParentObjectPathId), argumentsOf(ArgumentInfo)];
  });
  // References are numbered as runs overlap, and a slide's package has random ids.
  const line = (entry) =>
    JSON.stringify(entry)
      .replace(/"ref\d+"/g, '"a reference"')
      .replace(/"UEsDB[\w+/=]+"/g, '"a package"');
  return [{ AutoKeepReference }, ...actions, ...paths].map(line).join("\n");
}

/**
 * Expects the two backends to have sent the same for *Check this Office*. Only the browser can run its last case, a
 * script that writes "Scripted", and it has further probes of its own. So up to there the batches have to be the
 * same, and after that each native batch has to be one that office.js sent too.
 */
export function expectSameBatches(native, officeJs) {
  const work = (batches) => batches.filter((body) => !isCleanUp(body)).map(linesOf);
  const [ours, theirs] = [work(native), work(officeJs)];
  const script = theirs.findIndex((lines) => lines.includes("Scripted"));
  // Just before its write, the script may load something, and the pane reads the document for its undo.
  const count = script < 0 ? ours.length : script - 2;
  expect(count).toBeGreaterThan(0.8 * theirs.length);
  // Runs that overlap can reach Office in either order.
  const [sent, expected] = [ours, theirs].map((batches) => batches.slice(0, count).sort());
  const first = expected.findIndex((lines, index) => lines !== sent[index]);
  expect(sent[first]).toBe(expected[first]);

  const known = new Set(officeJs.map(linesOf));
  expect(native.map(linesOf).find((lines) => !known.has(lines))).toBeUndefined();
}
