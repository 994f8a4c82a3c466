// Runs seeded rounds in a host, and tells the shortest story that it can find of one that fails.
//
// ROUNDS=n makes a test n times as long and lets it go on to FAILURES=3 stories, SEED=n gives other rounds, FAULTS=1 adds the faults of Office and of the
// provider, and STRICT=1 fails at any needless card or refusal. A failure prints the REPLAY=… that runs its story alone.
//
// A host has a `name`, `documents` (each with a `name`, `file(random)`, and perhaps `options` for `open`) and
// `start(desk, document)`, which gives its oracle. An oracle fails by throwing, and uses only the `random` it is handed:
//
//   ourEdit(random, earlier)   a call `{name, input, …}` against the document as it is, after `earlier` in the same reply
//   userEdit(random, near)     edits as the user, at times close to our edits `near`, and gives a sentence for the story
//   isApart(edit)              optional: whether the user touched only other things while the edit's card was open
//   applied(outcomes)          checks each `{edit, status}` of a receipt against the file
//   foresee(edits, direction)  before an "undo" or a "redo": "apart" if others touched only other things, "collides" if
//                              a card has to come, and "open" if one may
//   reversed({direction, card, answer, outcomes, wasCut})   checks each `{edit, before, status}` against the file
//   unchanged()                checks that the file has not changed
//   followed({edit, index, label, alert, status})     checks the selection, and may say whether the link had to work

import { expect, test } from "../desk.js";
import { randomFrom } from "./random.js";
import { Round } from "./round.js";
import { Tally } from "./tally.js";

const STEPS = Array.from({ length: 14 }, (_, step) => step);
const PROFILES = ["365-windows", "365-mac", "web"];
const ROUNDS_PER_SEED = 100_000;
const SHRINKING_MS = 5000;
const MOST_FAILURES = process.env.ROUNDS || process.env.TURNS ? Number(process.env.FAILURES ?? 3) : 1;

/** Gives the round's tally, its story and, if it failed, the error and the steps up to it. */
async function play(host, open, { number, hasFaults, steps }) {
  const random = randomFrom(number);
  const document = host.documents[number % host.documents.length];
  const options = { mode: random(4) ? "ask" : "accept", profile: random.pick(PROFILES), ...document.options };
  const desk = await open(await document.file(random), { ...options, hasFakeClock: true });
  // A reload loses the last moments of the history.
  Object.assign(desk.provider, { allowsRewriting: true, requests: [], traffic: [] });
  const [tally, played] = [new Tally(), []];
  const round = new Round({ desk, oracle: await host.start(desk, document), host, tally, hasFaults });
  round.story.push(`${host.name}, ${document.name}, ${options.profile}, mode ${options.mode}`);
  try {
    for (const step of steps) {
      if (round.isOver) break;
      played.push(step);
      await round.step(randomFrom(number, step));
    }
    return { tally, story: round.story };
  } catch (error) {
    return { tally, story: round.story, error, steps: played };
  } finally {
    await desk.close();
    // A reload drops the request that is under way.
    desk.provider.problems = desk.provider.problems.filter((problem) => problem !== "aborted");
  }
}

const headline = (error) => error.message.split("\n")[0].replace(/\d+/g, "");

/** Drops every step without which the round still fails in the same way. */
async function shrunk(host, open, round, failure) {
  let shortest = failure;
  const deadline = Date.now() + SHRINKING_MS;
  for (const step of failure.steps.slice(0, -1).reverse()) {
    if (Date.now() > deadline) break;
    const attempt = await play(host, open, { ...round, steps: shortest.steps.filter((other) => other !== step) });
    if (attempt.error && headline(attempt.error) === headline(failure.error)) shortest = attempt;
  }
  return shortest;
}

function report({ number, hasFaults }, { story, error, steps }) {
  const problem = error.code === "ERR_ASSERTION" || error.matcherResult ? error.message : error.stack;
  return [...story, `FAILED: ${problem}`, `${hasFaults ? "FAULTS=1 " : ""}REPLAY=${number}:${steps}`].join("\n");
}

/** Plays rounds from number `first` of the seed until `isEnough(tally, count)`. Gives the tally and the failures' stories. */
export async function playRounds(host, open, { first = 0, hasFaults, isEnough }) {
  const [tally, failures] = [new Tally(), []];
  for (let count = 0; !isEnough(tally, count) && failures.length < MOST_FAILURES; count++) {
    const number = Number(process.env.SEED ?? 0) * ROUNDS_PER_SEED + first + count;
    const round = { number, hasFaults, steps: STEPS };
    const played = await play(host, open, round);
    tally.include(played.tally);
    tally.add("rounds");
    if (played.error) failures.push(report(round, await shrunk(host, open, round, played)));
  }
  return { tally, failures };
}

export function expectNoFailures(failures) {
  if (failures.length > 0) throw new Error(`\n${failures.join("\n\n")}`);
}

export function expectFewRefusals(tally) {
  expect(tally.counts["calls done"], "too few calls were made").toBeGreaterThan(tally.counts["calls not done"] ?? 0);
  expect(tally.shortfalls, "too much was refused; STRICT=1 tells the stories").toEqual([]);
}

async function replay(host, open, hasFaults, name) {
  const [number, ...steps] = name.split(/[:,]/).map(Number);
  const round = { number, hasFaults, steps };
  const played = await play(host, open, round);
  if (played.error) throw new Error(`\n${report(round, played)}`);
  return played.story.join("\n");
}

/** Declares a test of one round with faults, given as for `REPLAY`. Only a native run has those faults. */
export function testRound(host, title, name) {
  test(`${host.name}: ${title}`, async ({ open, panePage }) => {
    test.skip(Boolean(panePage), "faults are played natively");
    expect(await replay(host, open, true, name)).toContain("The receipt");
  });
}

/** Declares the host's property test. `rounds` is how many it plays natively; the browser, which is slower, plays two. */
export function testInterleaving(host, { rounds = 24 } = {}) {
  test(`${host.name}: nothing of the user's is lost, and each receipt is true`, async ({ open, panePage }) => {
    const hasFaults = Boolean(process.env.FAULTS) && !panePage;
    if (process.env.REPLAY) return console.log(await replay(host, open, hasFaults, process.env.REPLAY));
    if (process.env.ROUNDS) test.setTimeout(0);
    const wanted = (panePage ? 2 : rounds) * Number(process.env.ROUNDS ?? 1);
    const { tally, failures } = await playRounds(host, open, { hasFaults, isEnough: (_, count) => count >= wanted });
    if (process.env.ROUNDS) console.log(String(tally));
    expectNoFailures(failures);
    expectFewRefusals(tally);
  });
}
