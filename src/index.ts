// "skinchart": the part of the library that needs no file system. docs/library.md describes it.
export { type BinaryFile, InputError, type Place, type TextFile } from "./formats/input-error.js";
export type { PathTable } from "./propagation/path-table.js";
export { type Answer, answerOf } from "./report/answer.js";
export type { Slope } from "./skin/profile.js";
export type { PathCache } from "./study/path-cache.js";
export type { SitePaths } from "./study/paths-file.js";
export type { Progress, WorkOptions } from "./study/progress.js";
export type { ConfigurationResult, Results, Study, SweepEntry } from "./study/results.js";
export { runStudy, type StudyOptions } from "./study/run.js";
export { defineScenario, parseScenario, type ScenarioDocument } from "./study/scenario.js";
export type { Scenario, ScenarioInput } from "./study/schema.js";
export { buildSite, type FileReader, type Site } from "./study/site.js";
export type { ScoreSummary } from "./study/summaries.js";
export { type Coverage, type TraceOptions, traceSite, type Visibility } from "./study/trace.js";
