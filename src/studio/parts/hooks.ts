import {
  type PointerEvent as ReactPointerEvent,
  type RefObject,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from "react";

export interface Size {
  readonly width: number;
  readonly height: number;
}

export function useSize<Own extends HTMLElement>(): [RefObject<Own | null>, Size] {
  const ref = useRef<Own>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current!;
    const measure = (): void => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}

/** The latest answer to `ask`, which is asked anew once it has stayed the same for `pauseMs`. */
export function useAnswer<Value>(
  ask: (() => Promise<Value>) | undefined,
  pauseMs: number = 0,
): { value?: Value; error?: unknown } {
  const [answer, setAnswer] = useState<{ value?: Value; error?: unknown }>({});
  useEffect(() => {
    if (!ask) return setAnswer({});
    let isWanted = true;
    const settle = (own: typeof answer): void => {
      if (isWanted) setAnswer(own);
    };
    const timer = setTimeout(
      () =>
        ask().then(
          (value) => settle({ value }),
          (error: unknown) => settle({ error }),
        ),
      pauseMs,
    );
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [ask, pauseMs]);
  return answer;
}

/** A pointer that moves less than this is clicking. */
const DRAG_PIXELS = 4;

export interface Drag {
  readonly onMove: (event: PointerEvent) => void;
  readonly onDrop?: (event: PointerEvent) => void;
  readonly onClick?: (event: PointerEvent) => void;
}

/** Follows a pointer from where it was pressed until it lifts. */
export function followPointer(start: ReactPointerEvent, { onMove, onDrop, onClick }: Drag): void {
  if (start.button !== 0) return;
  start.stopPropagation();
  const listening = new AbortController();
  let hasMoved = false;
  const listen = (type: "pointermove" | "pointerup" | "pointercancel", act: (event: PointerEvent) => void): void =>
    addEventListener(type, act, { signal: listening.signal });
  listen("pointermove", (event) => {
    hasMoved ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > DRAG_PIXELS;
    if (hasMoved) onMove(event);
  });
  for (const type of ["pointerup", "pointercancel"] as const)
    listen(type, (event) => {
      listening.abort();
      (hasMoved ? onDrop : onClick)?.(event);
    });
}

/** A pointer's place within an element, in pixels. */
export function pixelsIn(
  element: Element,
  { clientX, clientY }: { clientX: number; clientY: number },
): [number, number] {
  const { left, top } = element.getBoundingClientRect();
  return [clientX - left, clientY - top];
}
