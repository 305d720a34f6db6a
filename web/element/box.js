// Follows an element's box: its size in device pixels, and whether it is on screen.

/** `[width, height]`. A box with no area is hidden. */
export const pixelSize = (element) =>
  [element.clientWidth, element.clientHeight].map((side) => Math.round(side * devicePixelRatio));

/** Until `signal` aborts, calls `onResize` when the size may have changed, and `onScreen` with true or false. */
export function followBox(element, signal, { onResize, onScreen }) {
  const observers = [
    new ResizeObserver(onResize),
    // With no margin, a box that only touches the screen's edge would count.
    new IntersectionObserver((entries) => onScreen(entries.at(-1).isIntersecting), { rootMargin: "-1px" }),
  ];
  for (const observer of observers) {
    observer.observe(element);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  function awaitNextPixelRatio() {
    const changed = () => {
      onResize();
      awaitNextPixelRatio();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, { once: true, signal });
  }
  awaitNextPixelRatio();
}
