// The style sheet of the element's shadow root.

// The default shape comes from a child. On the host, it would also override `inset` and set the width
// from a given height.
export const STYLE = `
  :host { display: block; position: relative; min-height: 0; }
  :host::before { content: ""; display: block; width: 100%; max-height: 100%; aspect-ratio: 16 / 9; }
  :host([hidden]) { display: none; }
  :host([passive]:not([passive="false"])) { pointer-events: none; }
  canvas, img, slot { position: absolute; inset: 0; width: 100%; height: 100%; object-fit: fill;
    border-radius: inherit; }
  canvas { touch-action: none; user-select: none; -webkit-user-select: none; }
  slot { display: grid; place-content: center; pointer-events: none; }
  ::slotted(*) { pointer-events: auto; }
  img { object-fit: cover; }`;
