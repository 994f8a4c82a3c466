// The units of the changes that hosts have in common. `merge.js` describes units.

import { listOf } from "./world.js";

/** Those of the facts, each as `[key, value]`, that would change. */
export const setting = (world, facts) =>
  facts.filter(([key, to]) => world.get(key) !== to).map(([set, to]) => ({ set, to }));

/** Puts new things into their list, from this index on. Each is `{id, facts, lists}`. */
export function adding(world, index, things) {
  const order = world.list(listOf(things[0].id)).toSpliced(index, 0, ...things.map(({ id }) => id));
  return things.map(({ id, facts, lists }) => ({ add: id, order, facts, lists }));
}

/** Gives a thing this index. */
export function moving(world, id, index) {
  const others = world.list(listOf(id)).filter((other) => other !== id);
  return { move: id, order: others.toSpliced(index, 0, id) };
}

/** Makes the units one group. */
export function together(units) {
  const group = {};
  return units.map((unit) => ({ ...unit, group }));
}
