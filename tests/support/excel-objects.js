// What a user does to a workbook's objects, for which the workbench has no action, and what tests of undo share.

import { expect } from "@playwright/test";

const PATH_TYPES = { root: 1, method: 3, property: 4, item: 5 };
const ACTION_TYPES = { instantiate: 1, call: 3, set: 4 };

/**
 * Sets a property of Excel's object model behind the pane's back. A step of the path may take an item, as in
 * `Worksheets[Data]`, or call a method with one argument, as in `GetRange(A1:B2)`. If the last
 * is a method, it is called with the value, or with those of a list.
 */
export async function setByHand(desk, path, value) {
  const steps = [...path.matchAll(/(\w+)\(([^)]*)\)|\[([^\]]*)\]|(\w+)/g)];
  const [property, setter] = steps.pop();
  const paths = [{ ObjectPathType: PATH_TYPES.root, Name: "" }];
  for (const [, method, argument, key, name] of steps) {
    const kind = method ? "method" : name ? "property" : "item";
    paths.push({
      ObjectPathType: PATH_TYPES[kind],
      Name: method ?? name ?? "",
      ParentObjectPathId: paths.length,
      ...(!name && { ArgumentInfo: { Arguments: [key ?? (/^\d+$/.test(argument) ? Number(argument) : argument)] } }),
    });
  }
  const actions = paths.map((_, index) => ({
    ActionType: ACTION_TYPES.instantiate,
    Name: "",
    ObjectPathId: index + 1,
  }));
  const ArgumentInfo = { Arguments: setter && Array.isArray(value) ? value : [value] };
  actions.push({
    ActionType: ACTION_TYPES[setter ? "call" : "set"],
    Name: setter ?? property,
    ObjectPathId: paths.length,
    ArgumentInfo,
  });
  const reply = await desk.workbench.ask("sync", {
    Actions: actions.map((action, index) => ({ Id: paths.length + index + 1, ...action })),
    ObjectPaths: Object.fromEntries(paths.map((step, index) => [index + 1, { Id: index + 1, ...step }])),
  });
  expect((await reply.json()).Error ?? null, path).toBeNull();
}

/** Presses Undo or Redo, which must show one card, and answers it. It returns what the card shows, as one text. */
export async function pressAndAnswer(desk, name, answer) {
  const turn = await desk.reverse(name);
  const card = await desk.card();
  expect(card, `${name} asks`).toBeDefined();
  await desk.answer(answer);
  expect(await desk.card()).toBeUndefined();
  return { shown: JSON.stringify(card), receipt: await desk.receipt(turn) };
}

export const FRUIT = [
  ["Name", "Qty"],
  ["pear", 3],
  ["apple", 1],
  ["fig", 2],
];
