// What both desks do in the same way. Each of them adds these, where a `turn` is a handle that only it understands:
//
//   say(message)             sends a message, and gives its turn at once
//   turnAt(number)           the turn with this number, counting from 0
//   finish(turn, answer)     answers every card with "approve", "overwrite" or "reject" until the turn ends
//   read(turn)               the turn as `Pane.read` describes it; `ended(turn)` first waits for its end
//   transcript()             every turn, read
//   card()                   waits for a card or for the end of the work, and gives the card, if there is one
//   answer(choice, reason)   "approve", "reject", "continue" or "wrap up". On the card of an undo or a redo, "approve"
//                            keeps the later edits and "overwrite" does not
//   progress()               what the progress bar says, if there is one
//   stop()
//   resume(turn)             presses Continue or Retry
//   receipt(turn)            its lines, its buttons and any alert; by default, of the last turn that has lines. A line
//                            has its `label`, `status`, `places`, `details`, `promise` and `isUndone`
//   reverse(name, turn)      presses "Undo" or "Redo"; by default, in the last turn that has either
//   follow(turn, label)      clicks a place that the turn's card, reply or receipt names
//   attach(files)            gives the refusals
//   turnSwitchOn()           the host's switch, such as Track Changes
//   limitations()            what an empty chat says that this Office lacks
//   knowsContextSize()
//   interceptAll(handler)    see `Interceptor`
//   fastForward(ms)          needs the option `hasFakeClock`
//   reload()
//
// A card has its `kind` and `title`, `removed` and `added` (the marked words of its preview), `moreCells` (how many the
// preview leaves out) and `slides` (the shapes of each sketch). One for a change also has `reaches` and `notes` (all
// that it warns of and promises), and one for an undo `canOverwrite`.

import { expect } from "@playwright/test";
import { isCleanUp } from "../batches.js";
import { call, text } from "../provider.js";

/**
 * Sees the body of each batch before Office does. It may give `{ body }` to send another, or `{ reply }` to answer in
 * Office's place.
 * @typedef {(body: string) => Promise<{ body?: string, reply?: object } | undefined>} Interceptor
 */

export class Desk {
  constructor(workbench, provider) {
    Object.assign(this, { workbench, provider });
  }

  /** Ends the workbench, and gives what went wrong in it. */
  async end() {
    if (this.hasEnded) return [];
    this.hasEnded = true;
    const problems = this.crash ? [this.crash] : (await this.workbench.stats()).unimplemented;
    this.workbench.stop();
    return problems;
  }

  /** Checks and ends the desk before its test is over. */
  async close() {
    expect(await this.end()).toEqual([]);
  }

  /** Like `interceptAll`, but without the clean-ups, whose changing order would make a test fail now and then. */
  intercept(handler) {
    return this.interceptAll(handler && ((body) => (isCleanUp(body) ? undefined : handler(body))));
  }

  /** A whole turn. */
  async turn(message, replies, answer) {
    this.provider.script(...replies);
    const turn = await this.say(message);
    await this.finish(turn, answer);
    return this.read(turn);
  }

  /** A whole turn with one call, which it returns. */
  async use(name, input, answer) {
    return (await this.turn("Go on", [call(name, input), text("Done.")], answer)).calls[0];
  }

  /** A whole turn with these calls, each as [name, input], in one step. It returns them. */
  async useAll(uses, answer) {
    const calls = uses.map(([name, input]) => ({ name, input }));
    return (await this.turn("Go on", [{ calls }, text("Done.")], answer)).calls;
  }

  /** A turn up to its card. `finish` answers it. */
  async propose(name, input) {
    this.provider.script(call(name, input), text("Done."));
    const turn = await this.say("Go on");
    const card = await this.card();
    expect(card, JSON.stringify((await this.read(turn)).calls)).toBeDefined();
    const finish = async (answer) => {
      await this.finish(turn, answer);
      return this.read(turn);
    };
    return { turn, card, finish };
  }

  /** Presses Undo or Redo, which must not ask, and must leave the other button. It returns the receipt. */
  async press(name, turn) {
    const pressed = await this.reverse(name, turn);
    expect(await this.card(), name).toBeUndefined();
    const receipt = await this.receipt(pressed);
    expect(receipt.buttons, `${name}: ${receipt.alert}`).toContain(name === "Undo" ? "Redo" : "Undo");
    return receipt;
  }

  /** What a receipt says of each change whose undo is not exact. */
  async promises(turn) {
    return (await this.receipt(turn)).lines.map((line) => line.promise).filter(Boolean);
  }

  /** What the model is told with a message. */
  async context() {
    const { end, notices } = await this.turn("Hello", [text("Hi.")]);
    expect({ end, notices }).toEqual({ end: "answered", notices: [] });
    const block = (tag) => this.provider.lastMessage.match(new RegExp(`<${tag}>.*</${tag}>`, "s"))?.[0];
    return { state: block("doc_state"), selection: block("user_selection"), events: block("pane_events") };
  }
}
