/** Places are shares of the plots' width, from 0 to 1. */
interface Gestures {
  point(place: number): void;
  /** A mouse is being dragged across this stretch, or has been if `isDone`. */
  drag(from: number, to: number, isDone: boolean): void;
  /** Two fingers have come down. Returns what to call as they move, with the stretch that should then fill the width. */
  pinch(): (from: number, to: number) => void;
}

/** A shorter drag is a click. */
const LEAST_DRAG = 0.005;

/** A mouse points and drags. One finger points, and two zoom and pan. */
export function onGestures(element: HTMLElement, placeOf: (event: PointerEvent) => number, on: Gestures): void {
  const fingers = new Map<number, number>();
  const sorted = (places: Iterable<number>): number[] => [...places].sort((a, b) => a - b);
  let pinch: { readonly start: number[]; readonly zoom: ReturnType<Gestures["pinch"]> } | undefined;
  let dragStart: number | undefined;

  const drag = (event: PointerEvent, isDone: boolean): void => {
    if (dragStart === undefined) return;
    const [from, to] = sorted([dragStart, placeOf(event)]);
    on.drag(from, to - from < LEAST_DRAG ? from : to, isDone);
  };
  element.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "touch") fingers.set(event.pointerId, placeOf(event));
    else if (event.button === 0) dragStart = placeOf(event);
    if (fingers.size === 2) pinch = { start: sorted(fingers.values()), zoom: on.pinch() };
    else on.point(placeOf(event));
  });
  element.addEventListener("pointermove", (event) => {
    if (fingers.has(event.pointerId)) fingers.set(event.pointerId, placeOf(event));
    if (!pinch) return on.point(placeOf(event));
    // Each finger stays on the bar where it came down.
    const [[a, b], [c, d]] = [pinch.start, sorted(fingers.values())];
    const scale = (b - a) / (d - c);
    if (scale > 0 && scale < Infinity) pinch.zoom(a - c * scale, a + (1 - c) * scale);
  });
  // A drag may leave the element.
  addEventListener("pointermove", (event) => drag(event, false));
  for (const type of ["pointerup", "pointercancel"] as const) {
    addEventListener(type, (event) => {
      drag(event, true);
      fingers.delete(event.pointerId);
      pinch = dragStart = undefined;
    });
  }
}
