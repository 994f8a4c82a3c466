// The decks on which our edits and the user's are interleaved.

import { body, box, deck, picture, run, table, title } from "../decks.js";
import { corpus } from "../files.js";
import { PowerPointOracle } from "./powerpoint/oracle.js";

const STOCK = [
  ["Fruit", "Town", "Units"],
  ["apple", "oslo", "4"],
  ["pear", "rome", "7"],
  ["pear", "rome", "7"],
  ["pear", "bern", ""],
];

const agenda = () => ({
  shapes: [title("Plan for autumn"), body(["Open the second shop", "Hire four people", "Keep costs flat"])],
  notes: "Pause here for questions",
});
const figures = () => ({ shapes: [title("Stock by town"), table(4, [60, 140, 480, 200], STOCK)] });
const boxes = () => ({
  shapes: [
    title("Three risks ahead"),
    box(4, [40, 150, 250, 60], run("Rents keep ") + run("rising", 'b="1"') + run(" every year")),
    box(5, [340, 150, 250, 60], "Suppliers deliver late"),
    picture(6, [620, 150, 80, 40]),
  ],
});

const MADE = [
  {
    name: "a talk with notes, boxes and a table",
    file: () => deck([agenda(), boxes(), figures(), { shapes: [title("Thank you all")] }]),
  },
  { name: "slides that repeat each other", file: () => deck([agenda(), agenda(), figures(), boxes(), figures()]) },
];

const CORPUS = ["shapes.pptx", "font-color.pptx", "with_japanese.pptx", "bar-chart.pptx"].map((name) => ({
  name,
  isCorpus: true,
  file: () => corpus(name),
}));

export const POWERPOINT = {
  name: "PowerPoint",
  documents: [...MADE, ...MADE, ...MADE, ...MADE, ...CORPUS],
  start: PowerPointOracle.start,
};
