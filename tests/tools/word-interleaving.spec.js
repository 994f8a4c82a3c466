// Our edits, the user's edits, Stop, Undo and Redo in a seeded order. `support/interleaving/driver.js` says how to run it.

import { testInterleaving } from "../support/interleaving/driver.js";
import { WORD } from "../support/interleaving/word.js";

testInterleaving(WORD, { rounds: 21 });
