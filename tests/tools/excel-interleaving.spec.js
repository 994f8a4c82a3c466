// Our edits and the user's in a seeded order, with Stop, Undo and Redo. `interleaving/driver.js` says how to vary it.

import { testInterleaving } from "../support/interleaving/driver.js";
import { EXCEL } from "../support/interleaving/excel.js";

testInterleaving(EXCEL, { rounds: 18 });
