// Looks among the outcomes of a series of choices for one that has no faults.

/** Beyond these, a file counts as matching none. */
const MOST_TRIES = 5000;

/**
 * `run(choose)` gives an outcome with its `faults`, and `choose(count)` gives it a number below `count`. The result is
 * the outcome with the fewest. A choice may name its `subject`, by which it is known again when others before it come
 * or go. Single choices are varied first, as most are independent, and then all in turn.
 */
export function bestOutcome(run) {
  let [best, tries] = [undefined, 0];
  const isOver = () => best.faults.length === 0 || tries >= MOST_TRIES;
  const attempt = (wanted) => {
    const path = [];
    const asked = new Map();
    const outcome = run((count, subject = "") => {
      asked.set(subject, (asked.get(subject) ?? 0) + 1);
      if (count === 1) return 0;
      const name = `${subject} ${asked.get(subject)}`;
      path.push({ name, count, choice: (wanted.find((other) => other.name === name)?.choice ?? 0) % count });
      return path.at(-1).choice;
    });
    if (!best || outcome.faults.length < best.faults.length) best = { ...outcome, path };
    tries++;
    return path;
  };

  let path = attempt([]);
  for (let start; best !== start && !isOver(); ) {
    start = best;
    for (let at = 0; at < best.path.length; at++)
      for (let choice = 0; choice < best.path[at]?.count && !isOver(); choice++)
        attempt(best.path.with(at, { ...best.path[at], choice }));
  }
  while (!isOver()) {
    const last = path.findLastIndex(({ choice, count }) => choice + 1 < count);
    if (last < 0) break;
    path = attempt([...path.slice(0, last), { ...path[last], choice: path[last].choice + 1 }]);
  }
  return best;
}
