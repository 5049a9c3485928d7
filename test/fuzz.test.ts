// Every reader, on damaged files. SKINCHART_FUZZ=100000 sets the number of files for each.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bytesSource } from "../src/formats/byte-source.js";
import { crc32c } from "../src/formats/checksums.js";
import { openContainer } from "../src/formats/container.js";
import { asText, InputError } from "../src/formats/input-error.js";
import { readPhaseMap, writePhaseMap } from "../src/formats/phase-map.js";
import { readPointList } from "../src/formats/point-list.js";
import { valuesOf } from "../src/formats/strides.js";
import { readUnitCells } from "../src/formats/unit-cells.js";
import { readWisecomPaths } from "../src/formats/wisecom.js";
import { openLinks, parseScenario, traceSite, variantsOf } from "../src/index.js";
import { readLocator } from "../src/locator/locator-file.js";
import { readPaths, writePaths } from "../src/study/paths-file.js";
import { loadSurroundings } from "../src/study/site-scene.js";
import { bytesOf as fixture, counting, DATA, open, sourceOf, valuesIn } from "./support/datasets.js";
import { BESIDE, EMBEDDED, glbOf, gltfOf, MITSUBA, OBJ, plyOf } from "./support/mesh-samples.js";
import { mutator } from "./support/mutations.js";
import { ANSWERS, jsonOf, pbfOf, rawBlob, xmlOf } from "./support/osm-samples.js";
import { feature, mapOf, rectangle, siteOf, SMALL_SCENARIO } from "./support/project.js";
import { bytesOf, meshesOf } from "./support/scene-files.js";

const COUNT = Number(process.env.SKINCHART_FUZZ ?? 300);
// The HDF5 library is not ours, and some thousands of damaged files corrupt its heap.
const [HDF5, HDF5_COUNT] = ["HDF5", 300];
/** No sample has 40 kB, but a PBF block may claim 32 MB. */
const MOST_ALLOCATED_BYTES = 2 ** 26;

const DEFAULTS = parseScenario({ name: "s.yaml", text: SMALL_SCENARIO });
const scene = (file) =>
  loadSurroundings(DEFAULTS, file, async (name) => ({
    name,
    bytes: bytesOf(BESIDE[name] ?? (await Promise.reject(new Error("no such file")))),
  }));
const meshes = (file) => meshesOf(file.name, file.bytes, BESIDE).then(() => scene(file));
const text = (read) => (file) => read(asText(file));
const dataset = ({ name, bytes }) => open({ [name]: bytes }).then(valuesIn);
const variables = async (file) => (await openContainer(bytesSource(file))).variables.map(valuesOf);
const fixtures = (...names) => Object.fromEntries(names.map((name) => [name, fixture(name)]));
const amongOthers = (folder) => {
  const others = fixtures(
    ...readdirSync(`${DATA}/${folder}`)
      .filter((name) => name.includes("tx000_r000"))
      .map((name) => `${folder}/${name}`),
  );
  return ({ name, bytes }) => open({ ...others, [name]: bytes }).then(valuesIn);
};
const RECORDING = fixtures("dichasus/dichasus-a2.tfrecords");
const besideRecording = ({ name, bytes }) => open(RECORDING, {}, { [name]: bytes }).then(valuesIn);

const PATHS = "10 1e-7 -80 1 2 3 4\n20 2e-7 -90 5 6 7 8\n";
const faint = (shape) => ({ ...counting(shape), data: counting(shape).data.map((value) => 1e-7 * value) });
const LINKED = new Map(
  Object.entries({
    "l.npz": { D: faint([30, 4]), G: faint([30, 6]), F: faint([4, 6]), pos: counting([30, 2], false) },
    "users.txt": Array(30).fill(PATHS).join("<ue>\n"),
    "station.txt": PATHS,
    "pos.npz": { pos: counting([30, 3], false) },
  }).map(([name, content]) => [name, sourceOf(name, content)]),
);
const LINKS = {
  matrices: `file: l.npz
direct: D
positions: pos
positionUnit: cm
axes: { direct: [users, antennas] }
skins: [{ fromUsers: G, toStation: F, columns: 3, order: by-row, codebook: { horizontal: [0, 0.5] } }]
snrDb: 20
`,
  paths: `direct: users.txt
positions: pos.npz
listed: downlink
station: { azimuthDeg: 10, columns: 2, rows: 2 }
skins: [{ fromUsers: users.txt, toStation: station.txt, columns: 4, rows: 2, azimuthDeg: 0 }]
radio: { txPowerDbm: 23, noisePowerDbm: -92 }
search: { codebook: { horizontal: 3 } }
`,
};

/** With the checksums that its records now need, so that the damage reaches their contents. */
function resealed({ name, bytes }) {
  const view = new DataView(bytes.buffer);
  const seal = (start, end) => {
    const crc = crc32c(bytes.subarray(start, end));
    view.setUint32(end, ((crc >>> 15) | (crc << 17)) + 0xa282ead8, true);
  };
  for (let at = 0, end; at + 12 <= bytes.length; at = end + 4) {
    seal(at, at + 8);
    end = at + 12 + view.getUint32(at, true);
    if (end + 4 <= bytes.length) seal(at + 12, end);
  }
  return { name, bytes };
}

const HOUSES = [
  feature({ name: "a", height: "8 m", material: "brick" }, rectangle(0, 0, 20, 20), rectangle(5, 5, 9, 9)),
  feature({ "building:part": "yes", levels: 4, min_height: 3 }, rectangle(10, 10, 20, 20)),
];
const IN_DEGREES = {
  type: "Feature",
  properties: { building: "roof" },
  geometry: { type: "MultiPolygon", coordinates: [[rectangle(13.4, 52.5, 13.4002, 52.5001)]] },
};
const ONE_HOUSE = { "map.geojson": mapOf(HOUSES[0]) };
const TINY_SCENARIO = `scene: { file: map.geojson }
stations: [{ position: [30, 9, 8] }]
users: { area: [21, 0, 29, 8], count: 2 }
skins: [{ position: [20.05, 9, 5], profile: { horizontal: 0.2 } }]
propagation: { maxDepth: 1, diffraction: false }
`;
const site = await siteOf(TINY_SCENARIO, ONE_HOUSE);
const traced = writePaths(site, (await traceSite(site, { threads: 1 })).paths);

const READERS: [string, (file) => unknown, Record<string, string | Uint8Array>][] = [
  ["GeoJSON", scene, { metres: mapOf(...HOUSES), degrees: mapOf(IN_DEGREES) }],
  ["OSM XML", scene, { body: xmlOf(ANSWERS["out body"]), geom: xmlOf(ANSWERS["out geom"]) }],
  ["OSM PBF", scene, { zlib: pbfOf(), raw: pbfOf({ pack: rawBlob }), plain: pbfOf({ dense: false, pack: rawBlob }) }],
  ["Overpass JSON", scene, { body: jsonOf(ANSWERS["out body"]), geom: jsonOf(ANSWERS["out geom"]) }],
  ["PLY", meshes, { text: plyOf("ascii"), binary: plyOf("binary_little_endian") }],
  ["OBJ", meshes, { "m.obj": OBJ }],
  ["Mitsuba XML", meshes, { "s.xml": MITSUBA }],
  ["glTF and GLB", meshes, { "s.gltf": EMBEDDED, "s.glb": glbOf(gltfOf()) }],
  ["npy", dataset, fixtures("H.npy", "sionna-cfr-exact.npy")],
  ["npz", dataset, fixtures("compressed.npz", "sionna-cir-exact.npz")],
  ["MAT v5", dataset, fixtures("v5.mat")],
  ["arrays of every kind", variables, fixtures("fortran.npy", "v5-nested.mat")],
  [HDF5, dataset, fixtures("v73.mat", "parts.h5")],
  ["TFRecords", (file) => dataset(resealed(file)), fixtures("espargos.tfrecords", "dichasus/dichasus-a2.tfrecords")],
  ["DICHASUS JSON", besideRecording, fixtures("dichasus/reftx-offsets-dichasus-a2.json", "dichasus/spec.json")],
  ["DeepMIMO v3", dataset, fixtures("deepmimo3/BS1_UE_0-2.mat")],
  [
    "DeepMIMO v4",
    amongOthers("deepmimo4"),
    fixtures("deepmimo4/power_t001_tx000_r000.npz", "deepmimo4/rx_pos_t001_tx000_r000.npz"),
  ],
  [
    "tables",
    dataset,
    {
      ...fixtures("pandas.csv"),
      "t.csv": 'Survey\nx;y;time;h0;h1\nm;m;s;;\n1,5;2;0;1+2j;"3-1i"\n;;1;2;4j\n3;4;2;1j;1\n',
    },
  ],
  [
    "path tables",
    dataset,
    {
      "p.csv":
        "sample,station,x,y,powerDb,phase,delayNs,azimuth,elevation\n1,1,2.5,4,-82,131,143,64,-8\n1,2,2.5,4,-95,-12,188,101,-6\n2,1,4.5,4,,,,,\n",
    },
  ],
  [
    "WiSeCom path lists",
    text(readWisecomPaths),
    { "Info.txt": "10 1e-7 -80 1 2 3 4\n20 2e-7 -90 5 6 7 8\n<ue>\n<ue>\n30 1e-7 -85 1 2 3 4\n" },
  ],
  [
    "unit cells",
    text(readUnitCells),
    {
      "a.csv": "# Cells\npatch (mm),phase (deg),loss (dB)\n0.6,172,0.1\n1.9,0,1\n2.4,-134,0.2\n",
      "b.csv": "w;h;phase (rad);S11\n1;2;0,5;0,9\n2;1;-2;0,8\n",
    },
  ],
  [
    "phase maps",
    text(readPhaseMap),
    { "a.csv": writePhaseMap(Float32Array.of(0, 1, 2, 3, -1, -2), 3, 2), "b.csv": ",0,1\n0,10.5,200\n1,-90,45\n" },
  ],
  [
    "point lists",
    text(readPointList),
    { "a.csv": "x,y,z\n1,2,3\n20.5,30,1.5\n", "b.csv": 'Users\nname;Lat;Lon\n"a;b";52,5;13,4\n;;\n' },
  ],
  [
    "scenarios",
    text(parseScenario),
    { small: SMALL_SCENARIO, world: readFileSync("examples/district/world.yaml", "utf8") },
  ],
  ["scenarios with their scene", text((file) => siteOf(file.text, ONE_HOUSE)), { tiny: TINY_SCENARIO }],
  [
    "sweeps",
    text((file) => variantsOf(parseScenario(file))),
    {
      tiny: `${TINY_SCENARIO}vary:\n  stations[0].position: [[0, 0, 9]]\n  skins[*].columns, skins[*].rows: [30, [60, 40]]\n`,
    },
  ],
  ["links files", text((file) => openLinks(file, (name) => LINKED.get(name))), LINKS],
  ["locator.npz", readLocator, { "locator.npz": readFileSync("test/fixtures/locator-1.npz") }],
  ["paths.npz", (file) => readPaths(site, file), { "paths.npz": traced }],
];

test.each(READERS)(
  "%s: a damaged file is read, or refused with an InputError",
  async (format, read, samples) => {
    const count = format === HDF5 ? HDF5_COUNT : COUNT;
    const files = Object.entries(samples).map(([name, content]) => ({ name, bytes: new Uint8Array(bytesOf(content)) }));
    for (const file of files) await read(file);
    const mutate = mutator(1);
    const crashes = new Map<string, string>();
    let refused = 0;
    for (let round = 0; round < count; round++) {
      const { name, bytes } = files[round % files.length];
      const damaged = mutate(bytes);
      const heldBytes = process.memoryUsage().arrayBuffers;
      try {
        await read({ name, bytes: damaged });
      } catch (error) {
        if (error instanceof InputError) refused++;
        else
          crashes.set((error as Error).stack!.split("\n").slice(1, 4).join("\n"), `round ${round}: ${String(error)}`);
      }
      const takenBytes = process.memoryUsage().arrayBuffers - heldBytes;
      if (takenBytes > MOST_ALLOCATED_BYTES) crashes.set("memory", `round ${round}: ${takenBytes} bytes`);
    }
    expect([...crashes]).toEqual([]);
    expect(refused).toBeGreaterThan(count / 20);
  },
  180_000 + 20 * COUNT,
);
