// What the package exports. `sparrer.d.ts` describes it.

export { Agent, deliver } from "./agent.js";
export { Brain } from "./brain.js";
export { SparrerError, init } from "./module.js";
export { Recorder } from "./recorder.js";
