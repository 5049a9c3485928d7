// "skinchart/node": the part of the library that touches files.
export { diskCache } from "./disk-cache.js";
export { filesIn, loadPaths, loadSite } from "./load.js";
export { writeCoverage, writeExport, writeStarter, writeStudy } from "./write.js";
