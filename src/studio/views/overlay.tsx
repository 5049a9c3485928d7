// What lies over the plan and the 3D view alike: devices to drag, and the selected point's rays.
import { type PointerEvent as ReactPointerEvent, type ReactNode, useState } from "react";
import { degrees, radians } from "../../numeric/units.js";
import { addScaled, azimuthOf, directionOf, subtract, type Vec3 } from "../../numeric/vec3.js";
import type { Probe } from "../../study/probe.js";
import { followPointer } from "../parts/hooks.js";
import type { Pose } from "../project/snap.js";
import {
  devicesOf,
  isDevice,
  moveDevice,
  poseAt,
  type PosedDevice,
  steerDevice,
  turnDevice,
} from "../state/devices.js";
import { setState, useStudio } from "../state/store.js";

export interface Projector {
  /** Undefined behind the camera. */
  readonly toPixels: (pointM: Vec3) => readonly [number, number] | undefined;
  /** Where a pointer is, at a height. If `onWalls`, a wall under it gives the height. */
  readonly toWorld: (pointer: PointerEvent, heightM: number, onWalls: boolean) => Vec3 | undefined;
}

const HANDLE_PIXELS = 42;
const FAINT_DB = 50;

function Marker({
  device: given,
  projector: { toPixels, toWorld },
}: {
  device: PosedDevice;
  projector: Projector;
}): ReactNode {
  const isSelected = useStudio(({ device }) => isDevice(device, given));
  const [dragged, setDragged] = useState<Pose>();
  const device = { ...given, ...dragged };
  const { kind, index, label, positionM, azimuthDeg } = device;
  const isSkin = kind === "skins";
  const [at, ahead] = [positionM, addScaled(positionM, 0.1, directionOf(radians(azimuthDeg), 0))].map(toPixels);
  if (!at || !ahead) return undefined;
  const turnRad = Math.atan2(ahead[1] - at[1], ahead[0] - at[0]);
  const select = (): void => setState({ device: { kind, index } });

  const drag = (
    start: ReactPointerEvent,
    poseOf: (pointM: Vec3) => Pose | undefined,
    apply: (pose: Pose, gesture: unknown) => void,
  ): void => {
    let pose: Pose | undefined;
    // A field commits its typing when it is left, which must come before its form closes.
    (document.activeElement as HTMLElement).blur();
    select();
    followPointer(start, {
      onMove: (event) => {
        const pointM = toWorld(event, positionM[2], isSkin);
        setDragged((pose = (pointM && poseOf(pointM)) ?? pose));
        // A station's paths may take long to trace, so they wait for the drop.
        if (pose && isSkin) apply(pose, start);
      },
      onDrop: () => {
        if (pose) apply(pose, start);
        setDragged(undefined);
      },
    });
  };
  const along = (pixels: number): { translate: string } => ({
    translate: `${pixels * Math.cos(turnRad)}px ${pixels * Math.sin(turnRad)}px`,
  });

  return (
    <div className={`marker ${kind}`} style={{ left: at[0], top: at[1] }}>
      <span className="marker-label" style={along(-27 - (isSkin ? 14 : 22) * Math.abs(Math.cos(turnRad)))} aria-hidden>
        {label}
      </span>
      <button
        aria-label={label}
        aria-pressed={isSelected}
        aria-describedby="device-keys"
        onFocus={select}
        onKeyDown={(event) => {
          if (event.key === "Delete") event.currentTarget.closest<HTMLElement>(".canvas")!.focus();
          if (steerDevice(device, event)) event.preventDefault();
        }}
        onPointerDown={(start) =>
          drag(
            start,
            (pointM) => poseAt(given, pointM),
            (pose, gesture) => moveDevice(given, pose.positionM, gesture),
          )
        }
      >
        <svg viewBox="-16 -16 32 32" style={{ rotate: `${turnRad}rad` }} aria-hidden>
          <path d={isSkin ? "M-2.5-11h5v8l7 3-7 3v8h-5z" : "M13 0-8-10-4 0-8 10z"} />
        </svg>
      </button>
      {isSelected && !isSkin && (
        <span
          className="turn-handle"
          title="Drag to turn"
          style={along(HANDLE_PIXELS)}
          onPointerDown={(start) =>
            drag(
              start,
              (pointM) => ({ positionM, azimuthDeg: degrees(azimuthOf(subtract(pointM, positionM))) }),
              (pose, gesture) => turnDevice(given, pose.azimuthDeg, gesture),
            )
          }
        />
      )}
    </div>
  );
}

export function Overlay({ projector, probe }: { projector: Projector; probe?: Probe }): ReactNode {
  const settings = useStudio((state) => state.settings);
  const layout = useStudio((state) => state.layout);
  const pointM = useStudio((state) => state.pointM);
  const sitesM = useStudio(({ job }) => job?.leader?.sitesM);
  const ring = (placeM: Vec3, className: string, radius: number, key?: number): ReactNode => {
    const at = projector.toPixels(placeM);
    return at && <circle key={key} className={className} cx={at[0]} cy={at[1]} r={radius} />;
  };
  return (
    <>
      <svg className="fill marks" aria-hidden>
        {probe?.rays.map(({ pointsM, skin, diffracted }, i) => {
          const corners = pointsM.map(projector.toPixels);
          const kind = skin === undefined ? (diffracted ? "diffracted" : "") : "through-skin";
          const isFaint = skin !== undefined && probe.skinSnrsDb[skin] < probe.snrDb - FAINT_DB;
          return (
            corners.every(Boolean) && (
              <polyline key={i} className={`ray ${kind} ${isFaint ? "faint" : ""}`} points={corners.join(" ")} />
            )
          );
        })}
        {probe?.lookalikesM.map((placeM, i) => ring(placeM, "lookalike", 4.5, i))}
        {sitesM?.map((placeM, i) => ring(placeM, "leading-site", 11, i))}
        {pointM && ring(pointM, "picked", 6)}
      </svg>
      {devicesOf({ settings, layout }).map((device) => (
        <Marker key={device.label} device={device} projector={projector} />
      ))}
    </>
  );
}
