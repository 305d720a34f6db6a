import type { LiquideSettings } from "./settings.js";

export type { LiquideSettings };

export interface Preset {
  name: string;
  about: string;
}

/** The built-in presets, in the order in which the toy shows them. */
export function presets(): Promise<Preset[]>;

/** Every setting's key, with `_` where its attribute has `-`. */
export function settingKeys(): Promise<string[]>;

export interface LiquideFluidEventMap extends HTMLElementEventMap {
  /** The fluid runs. It comes again after a lost device has been replaced. */
  ready: Event;
  /** It has come to rest, and draws no more frames until something moves it. */
  rest: Event;
  /** The fluid cannot run, and a still picture shows in its place. */
  unsupported: CustomEvent<{ cause: "browser" | "download" | "graphics"; reason: string }>;
  /** A lasting picture has changed. `canvas` is what `restore` takes, or null once the picture is gone. */
  keep: CustomEvent<{ canvas: ArrayBuffer | null }>;
}

/**
 * Storage for the pictures that the element autosaves. An `Entry` is whatever names a picture there. The calls
 * come in order, and each waits for the promise of the one before.
 */
export interface Gallery<Entry> {
  /** Stores `canvas` in place of `entry`, and out of the bin. A new picture has no entry yet. Returns its entry. */
  write(entry: Entry | undefined, canvas: ArrayBuffer, isLasting: boolean): Entry | Promise<Entry>;
  /** The picture was cleared. */
  bin(entry: Entry): unknown;
  /** The picture was undone, and can be removed for good. */
  discard(entry: Entry): unknown;
  /** Ends each batch of calls, with the picture that the next visit should open, if there is one. */
  reopen(entry: Entry | undefined): unknown;
}

/** Each has an attribute. Assigning `undefined` removes it. */
export interface LiquideProperties extends LiquideSettings {
  /** For a background: it follows the pointer over the page, and takes no clicks. */
  passive: boolean;
  /** The page shows through. */
  transparent: boolean;
  /** Fixes the colours and the bursts. */
  seed: number;
  /** The address of a picture behind the dye. */
  src: string;
  /** The address of a picture that shows where the fluid cannot run. */
  poster: string;
  /** A CSS selector. The fluid flows round the boxes of those elements. */
  obstacles: string;
}

export interface LiquideFluid extends Partial<LiquideProperties> {}

export class LiquideFluid extends HTMLElement {
  /** Resolves when the fluid first runs, and rejects if it cannot. */
  readonly ready: Promise<void>;
  /** Sets a setting's attribute. A bad key or value is reported in the console, and has no effect. */
  set(key: string, value: string | number | boolean): void;
  /** A setting's value in force. It is undefined before `ready`. */
  get(key: string): string | undefined;
  /** Starts a few automatic strokes. */
  burst(): void;
  clear(): void;
  /** Draws through the points. Seconds count from now, and places run from 0 to 1 from the top left. */
  stroke(points: [seconds: number, x: number, y: number][], options?: { color?: string }): void;
  /** A ring of dye and push, at a random place unless `x` and `y` are given. `strength` is from 0 to 5. */
  splash(options?: { x?: number; y?: number; color?: string; strength?: number }): void;
  /** Lays a picture on the canvas as wet paint. It takes an address or a file. */
  photo(source: string | Blob): Promise<void>;
  /** Holds the fluid still until `resume()`, or until somebody presses on it. */
  pause(): void;
  resume(): void;
  /** Takes back the last stroke, clear or change of look. Returns whether there was one. */
  undo(): boolean;
  redo(): boolean;
  /** The picture as a PNG file. With a stored `canvas` it gives that picture, and the one on screen stays. */
  picture(canvas?: ArrayBuffer): Promise<Blob>;
  /**
   * Shows a stored picture, with its look. It rejects if the picture is damaged.
   * Further strokes rewrite the gallery's `entry`, or else make a new one.
   */
  restore(canvas: ArrayBuffer, entry?: unknown): Promise<void>;
  /** From now on, stores pictures in `gallery`. */
  autosave<Entry>(gallery: Gallery<Entry>): void;
  /** Leaves this picture in the gallery, and starts a blank one with nothing to undo. */
  newPicture(): Promise<void>;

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

type Dashed<Name extends string> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `-${Lowercase<First>}`}${Dashed<Rest>}`
  : Name;

/** What a template may give the tag: `brushSize={2}` or `brush-size="2"`. */
type TagProperties = {
  [Name in keyof LiquideProperties as Name | Dashed<Name>]?:
    | LiquideProperties[Name]
    | `${Extract<LiquideProperties[Name], number | boolean>}`;
};

type OwnEvent = "ready" | "rest" | "keep" | "unsupported";
type Listener<Name extends OwnEvent> = (event: LiquideFluidEventMap[Name]) => void;
/** React and Svelte write `onrest`. Vue checks `@rest` as `onRest`. */
type Listeners = { [Name in OwnEvent as `on${Name}`]?: Listener<Name> };
type VueListeners = { [Name in OwnEvent as `on${Capitalize<Name>}`]?: Listener<Name> };

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      // @ts-ignore: these names are missing in a project that has no React.
      "liquide-fluid": DetailedHTMLProps<HTMLAttributes<LiquideFluid>, LiquideFluid> & TagProperties & Listeners;
    }
  }
}

declare module "vue" {
  interface GlobalComponents {
    "liquide-fluid": new () => LiquideFluid & { $props: TagProperties & VueListeners };
  }
}

declare module "svelte/elements" {
  interface SvelteHTMLElements {
    // @ts-ignore: this name is missing in a project that has no Svelte.
    "liquide-fluid": HTMLAttributes<LiquideFluid> & TagProperties & Listeners;
  }
}
