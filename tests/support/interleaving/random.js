// Seeded choices. Each step of a story has a generator of its own, so that dropping one step leaves the others' choices.

function mixed(number) {
  const first = Math.imul(number ^ (number >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}

/** `random(n)` is a whole number below `n`, and `random.pick(list)` an item. */
export function randomFrom(...seeds) {
  let state = seeds.reduce((sum, seed) => mixed(sum + 0x9e3779b9 + seed), 0);
  const random = (bound) => {
    state = (state + 0x9e3779b9) >>> 0;
    return mixed(state) % bound;
  };
  random.pick = (list) => list[random(list.length)];
  /** A key of `weights`, as often as its value says. */
  random.weighted = (weights) =>
    random.pick(Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name)));
  return random;
}
