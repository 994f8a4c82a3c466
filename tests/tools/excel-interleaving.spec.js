// Our edits and the user's in a seeded order, with Stop, Undo and Redo. `interleaving/driver.js` says how to vary it.

import { testInterleaving, testRound } from "../support/interleaving/driver.js";
import { EXCEL } from "../support/interleaving/excel.js";

testInterleaving(EXCEL, { rounds: 18 });
testRound(EXCEL, "a format on one of two sorted twins is not said to be undone while it stays", "240050:0,2,3,4,8");
testRound(EXCEL, "nor is a total that later writes lost sight of", "220071:0,1,2,3,4,5,7,8,9,11,12,13");
