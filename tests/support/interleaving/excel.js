// The workbooks on which our edits and the user's are interleaved.

import { corpus } from "../files.js";
import { f, workbook } from "../workbooks.js";
import { ExcelOracle } from "./excel/oracle.js";

const FRUIT = ["apple", "pear", "fig", "kiwi", "plum", "lime", "date", "melon", "grape", "peach"];
const TOWNS = ["oslo", "rome", "bern"];

/** Records in no order. Some repeat another in all but one cell, and `repeats` in ten repeat one exactly. */
function records(random, count, repeats) {
  const all = [];
  while (all.length < count) {
    const [other, kind] = [random.pick(all), random(10)];
    if (other && kind < repeats) all.push([...other]);
    else if (other && kind < repeats + 2) all.push([other[0], other[1], 100 + all.length]);
    else all.push([FRUIT[(all.length * 7) % FRUIT.length], random.pick(TOWNS), 1 + random(50)]);
  }
  return all;
}

const HEADER = ["Fruit", "Town", "Units"];

function orders(random, repeats) {
  const rows = records(random, 8, repeats).map((record, at) => [...record, f(`C${at + 2}*2`)]);
  return [[...HEADER, "Cost"], ...rows, ["Total", null, f("SUM(C2:C9)"), f("SUM(D2:D9)")]];
}

const summary = [
  ["Figure", "Value"],
  ["units", f("Orders!C10")],
  ["first", f("Orders!A2")],
  ["goal", 500],
];

const MADE = [
  {
    name: "orders with formulas, a total and a summary",
    file: (random) => workbook({ Orders: orders(random, 0), Summary: summary }),
  },
  {
    name: "orders with exact duplicates",
    file: (random) => workbook({ Orders: orders(random, 3), Archive: [HEADER, ...records(random, 4, 3)] }),
  },
  {
    name: "a title over two tables side by side",
    widths: [3],
    file(random) {
      const [left, right] = [records(random, 7, 1), records(random, 7, 1)];
      const rows = left.map((record, at) => [...record, null, null, ...(at < 5 ? right[at] : [])]);
      return workbook({ Stock: [["stock by town"], [], [...HEADER, null, null, ...HEADER], ...rows] });
    },
  },
  {
    name: "a list with gaps and repeated names",
    file(random) {
      const row = () => [random.pick(FRUIT.slice(0, 6)), random.pick(["yes", null]), random.pick([null, null, 1, 2])];
      return workbook({ List: [["Name", "Paid", "Box"], ...Array.from({ length: 8 }, row)] });
    },
  },
];

/** Only sheets without merges, tables and spills are edited, as Excel makes further changes of its own around those. */
const CORPUS = [
  { name: "51519.xlsx", sheets: ["Sheet1", "Sheet2"] },
  { name: "WithThreeCharts.xlsx", sheets: ["Sheet1"] },
  { name: "example.xlsx", sheets: ["Second", "shared", "Split"] },
  { name: "defined_names.xlsx", sheets: ["NamedCells", "Local (part 1)"] },
].map((document) => ({ ...document, isCorpus: true, file: () => corpus(document.name) }));

export const EXCEL = { name: "Excel", documents: [...MADE, ...MADE, ...CORPUS], start: ExcelOracle.start };
