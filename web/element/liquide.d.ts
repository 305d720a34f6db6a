export interface Preset {
  name: string;
  about: string;
}

/** The built-in presets, in the order of the gallery. */
export function presets(): Promise<Preset[]>;

/** Every setting's key, with `_` where its attribute has `-`. */
export function settingKeys(): Promise<string[]>;

export interface LiquideFluidEventMap extends HTMLElementEventMap {
  /** The fluid runs. It comes again after a lost device has been replaced. */
  ready: Event;
  /** The fluid cannot run, and a still picture shows in its place. */
  unsupported: CustomEvent<{ reason: string }>;
}

export class LiquideFluid extends HTMLElement {
  /** Sets a setting's attribute. A bad key or value is reported in the console, and has no effect. */
  set(key: string, value: string | number | boolean): void;
  /** A setting's value in force. It is undefined before `ready`. */
  get(key: string): string | undefined;
  /** Starts a few automatic strokes. */
  burst(): void;
  clear(): void;
  /** The picture as a PNG file. */
  picture(): Promise<Blob>;

  addEventListener<K extends keyof LiquideFluidEventMap>(
    type: K,
    listener: (this: LiquideFluid, event: LiquideFluidEventMap[K]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject,
    options?: boolean | AddEventListenerOptions,
  ): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "liquide-fluid": LiquideFluid;
  }
}
