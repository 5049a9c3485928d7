// Placing, moving and turning stations and skins.
import { rounded } from "../../formats/csv.js";
import { addScaled, type Vec3 } from "../../numeric/vec3.js";
import type { Change } from "../project/edit.js";
import { type Pose, skinPose, stationPlace } from "../project/snap.js";
import { change } from "./history.js";
import { type Device, getState, setState, type State } from "./store.js";

export interface PosedDevice extends Device, Pose {
  readonly label: string;
}

const NEW_HEIGHTS_M = { stations: 10, skins: 5.5 };

function labelOf({ kind, index }: Device): string {
  return `${kind === "stations" ? "Station" : "Skin"} ${index + 1}`;
}

export function isDevice(a: Device | undefined, b: Device): boolean {
  return a?.kind === b.kind && a.index === b.index;
}

/** What the text gives shows at once. The rest comes from the worker, which has the map. */
export function devicesOf({ settings, layout }: Pick<State, "settings" | "layout">): PosedDevice[] {
  return (["stations", "skins"] as const).flatMap((kind) =>
    (settings?.[kind] ?? []).flatMap(({ position, azimuthDeg }, index) => {
      const placed = layout?.[kind][index];
      const positionM = Array.isArray(position) ? position : placed?.positionM;
      const own = { kind, index, label: labelOf({ kind, index }), azimuthDeg: azimuthDeg ?? placed?.azimuthDeg ?? 0 };
      return positionM ? [{ ...own, positionM }] : [];
    }),
  );
}

/** While the text is no scenario, the devices on show may not be its own. */
function changeDevices(changes: readonly Change[], gesture?: unknown): void {
  if (getState().isScenario) change(changes, gesture);
  else setState({ failure: "Mend the scenario's error first, or undo." });
}

/** The changes that leave every skin's profile to be searched. */
export function freedProfiles(): Change[] {
  return getState().settings!.skins.map((_, skin) => [["skins", skin, "profile"], undefined]);
}

/** Where it would land. */
export function poseAt(device: Pick<PosedDevice, "kind" | "azimuthDeg">, point: Vec3): Pose | undefined {
  const backdrop = getState().backdrop!;
  if (device.kind === "skins") return skinPose(backdrop, point);
  return { positionM: stationPlace(backdrop, point), azimuthDeg: device.azimuthDeg };
}

export function moveDevice(device: PosedDevice, point: Vec3, gesture?: unknown): void {
  const pose = poseAt(device, point);
  const key = [device.kind, device.index];
  if (!pose) return;
  const facing = device.kind === "skins" ? [[[...key, "azimuthDeg"], pose.azimuthDeg] as const] : [];
  changeDevices([[[...key, "position"], pose.positionM], ...facing], gesture);
}

export function turnDevice({ kind, index }: Device, azimuthDeg: number, gesture?: unknown): void {
  changeDevices([[[kind, index, "azimuthDeg"], rounded(((azimuthDeg + 540) % 360) - 180, 0)]], gesture);
}

/** Near the selected point, or else the middle of the users. */
export function addDevice(kind: Device["kind"]): void {
  const { backdrop, pointM, settings } = getState();
  const [west, south, east, north] = backdrop!.area;
  const index = settings![kind].length;
  const [x, y, z] = pointM ?? [(west + east) / 2 + 3 * index, (south + north) / 2 + 3 * index, settings!.users.heightM];
  const pose = poseAt({ kind, azimuthDeg: 0 }, [x, y, z - settings!.users.heightM + NEW_HEIGHTS_M[kind]]);
  if (!pose)
    return setState({ failure: "No wall near the users faces a street. Give the skin's position under Text." });
  changeDevices([
    [[kind, index], { position: pose.positionM, ...(kind === "skins" && { azimuthDeg: pose.azimuthDeg }) }],
  ]);
  setState({ device: { kind, index } });
}

export function removeDevice({ kind, index }: Device): void {
  if (kind === "stations" && getState().settings!.stations.length === 1) return;
  setState({ device: undefined });
  changeDevices([[[kind, index], undefined]]);
}

export const KEY_STEPS: Readonly<Partial<Record<string, Vec3>>> = {
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  ArrowUp: [0, 1, 0],
  ArrowDown: [0, -1, 0],
  PageUp: [0, 0, 1],
  PageDown: [0, 0, -1],
};

/** Gives whether the key meant something. */
export function steerDevice(device: PosedDevice, { key, shiftKey }: { key: string; shiftKey: boolean }): boolean {
  const step = KEY_STEPS[key];
  const turnDeg = { q: 5, e: -5 }[key.toLowerCase()];
  const factor = shiftKey ? 5 : 1;
  const moved = step && addScaled(device.positionM, factor, step);
  if (step?.[2]) changeDevices([[[device.kind, device.index, "position"], moved!.map((value) => rounded(value, 3))]]);
  else if (moved) moveDevice(device, moved);
  else if (turnDeg && device.kind === "stations") turnDevice(device, device.azimuthDeg + factor * turnDeg);
  else if (key === "Delete") removeDevice(device);
  else return false;
  return true;
}
