// Approve and Undo in a long list that the user has just shifted or sorted, for the benchmark and for the spec that pins
// their round trips. Each result is checked record by record, so a refusal or a miss cannot pass for speed.

import { expect } from "@playwright/test";
import { measured } from "../bench/figures.js";
import { document, paragraph, run, texts } from "./documents.js";
import { part } from "./files.js";
import { valuesOf, workbook } from "./workbooks.js";

const upTo = (count) => Array.from({ length: count }, (_, index) => index);
/** A number by which the records sort into an order that has nothing to do with their first. */
const scrambled = (index) => (index * 7919) % 100_003;

/**
 * A list has `file(size)`; `records(desk)`, each `{id, state}` with its `number` in the document; `edit(records)`, the
 * call that turns the state of these neighbours from "open" to "paid"; and the user's `insert` and `sort`.
 */
export const LISTS = {
  Excel: {
    unit: "rows",
    file: (size) =>
      workbook({
        List: [
          ["Key", "Id", "City", "State"],
          ...upTo(size).map((id) => [scrambled(id), id, `City ${id % 50}`, "open"]),
        ],
      }),
    async records(desk) {
      const { values } = await valuesOf(desk, "List");
      const all = values.map(([, id, , state], index) => ({ id, state, number: index + 1 }));
      return all.filter(({ id }) => typeof id === "number");
    },
    edit: (records) => ["write_range", { range: `List!D${records[0].number}`, values: records.map(() => ["paid"]) }],
    insert: (number) => ({ do: "insert", ref: `List!${number}:${number}` }),
    sort: (last, descending) => ({ do: "sort", ref: `List!A2:D${last}`, descending }),
  },
  Word: {
    unit: "paragraphs",
    file(size) {
      const lines = upTo(size).map((id) => `K${scrambled(id)} says that invoice ${id} is open since last spring.`);
      return document(["Invoices", ...lines, "The end."].map((line) => paragraph(run(line))).join(""));
    },
    async records(desk) {
      const lines = texts(part(await desk.workbench.file(), "word/document.xml"));
      return lines.flatMap((line, index) => {
        const [, id, state] = line.match(/invoice (\d+) is (.*) since/) ?? [];
        return id ? [{ id: Number(id), state, number: index + 1 }] : [];
      });
    },
    edit: (records) => [
      "edit_doc_text",
      { edits: records.map(({ number }) => ({ old_text: "open", new_text: "paid", paragraph: number })) },
    ],
    insert: (number) => ({ do: "insert", ref: `${number}`, at: "start", text: `A remark before ${number}.` }),
    sort: (last, descending) => ({ do: "sort", ref: `2-${last}`, descending }),
  },
};

/**
 * Edits `count` records in the middle of the list. The user inserts or sorts while the card is open, and again before the
 * Undo. Gives the `seconds` and the `syncs` of `approve`, up to the end of its turn, and of `undo`.
 */
export async function approveAndUndo(desk, list, { count, disturbance }) {
  const records = await list.records(desk);
  const edited = records.slice(records.length / 2).slice(0, count);
  const disturb = (isAgain) =>
    disturbance === "sort"
      ? desk.workbench.act(list.sort(records.at(-1).number, isAgain))
      : desk.workbench.act(list.insert(edited[1].number + (isAgain ? 3 : 0)), list.insert(2));
  const expectPaid = async (wanted) => {
    const now = await list.records(desk);
    const changed = now.filter(({ state }) => state !== "open").map(({ id, state }) => `${id} ${state}`);
    expect(changed.sort()).toEqual(wanted.map(({ id }) => `${id} paid`).sort());
    expect(now.length).toBe(records.length);
  };

  const { finish } = await desk.propose(...list.edit(edited));
  await disturb(false);
  const approve = await measured(desk, () => finish("approve"));
  expect(approve.result.calls[0].status, approve.result.calls[0].result).toBe("done");
  await expectPaid(edited);
  await disturb(true);
  const undo = await measured(desk, () => desk.press("Undo"));
  await expectPaid([]);
  return { approve, undo };
}
