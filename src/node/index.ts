// "skinchart/node": the part of the library that touches files.
export { filesIn, loadSite } from "./load.js";
export { writeCoverage, writeExport, writeStudy } from "./write.js";
