// Shrinks the WebAssembly files that it is given, in place, as `wasm-opt -Oz --strip-debug --strip-producers` does.
// Binaryen is itself a large WebAssembly module, so one process for all files saves compiling it again for each.

import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "binaryen";

binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(2);
binaryen.setGenerateStackIR(true);
binaryen.setOptimizeStackIR(true);
binaryen.setDebugInfo(false);

for (const path of process.argv.slice(2)) {
  const module = binaryen.readBinary(readFileSync(path));
  module.optimize();
  module.runPasses(["strip-debug", "strip-producers"]);
  if (!module.validate()) throw new Error(`${path} is not valid after shrinking`);
  writeFileSync(path, module.emitBinary());
  module.dispose();
}
