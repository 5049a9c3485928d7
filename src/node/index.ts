// "skinchart/node": the part of the library that touches files.
export { loadDataset, loadLinks } from "./datasets.js";
export { diskCache } from "./disk-cache.js";
export { filesIn, loadLocator, loadPaths, loadSite } from "./load.js";
export {
  writeChart,
  writeCoverage,
  writeExport,
  writeLocations,
  writeSearch,
  writeStarter,
  writeStudy,
} from "./write.js";
export { writeDesign } from "./write-design.js";
