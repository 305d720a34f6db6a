// The Gallery panel: a card for each stored picture, or for each one in the bin.

import { binWithNotice, storageProblem } from "./page-autosave.js";
import { create } from "./panels.js";
import * as storage from "./storage.js";

// Cards are made this many at a time, as the list is scrolled.
const BATCH = 24;
// Pixels on a thumbnail's short side.
const THUMBNAIL_SIDE = 360;

const TIME = new Intl.DateTimeFormat("en", { hour: "numeric", minute: "2-digit" });
const DAY = new Intl.DateTimeFormat("en", { day: "numeric", month: "short" });

const $ = (selector) => document.querySelector(selector);
const keyOf = ({ id, version }) => `${id} ${version}`;
const isToday = (time) => new Date(time).toDateString() === new Date().toDateString();

async function shrink(png) {
  const image = await createImageBitmap(png);
  const scale = Math.min(1, THUMBNAIL_SIDE / Math.min(image.width, image.height));
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  image.close();
  return (await canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 })).arrayBuffer();
}

export class GalleryPanel {
  #panel = $("#gallery");
  #list = $("#gallery ul");
  #fluid;
  #page;
  /** The key of the lasting picture on screen, if it is stored. */
  #currentKey;
  /** The entries of the gallery or of the bin, whichever shows. */
  #entries = [];
  #showsBin = false;
  /** The cards that show, by their entry's key. */
  #cards = new Map();
  /** Thumbnails are drawn one at a time, because each needs a whole canvas on the GPU. */
  #drawing = Promise.resolve();
  #observer = new IntersectionObserver((sightings) => this.#cameIntoView(sightings), { root: this.#list });

  /** `page` has `notify`, `open` for what the storage has read, `clear` and `newPicture`. */
  constructor(fluid, page) {
    this.#fluid = fluid;
    this.#page = page;
    this.#panel.addEventListener("beforetoggle", ({ newState }) => newState === "open" && this.#show(false));
    this.#panel.addEventListener("click", ({ target }) => this.#press(target.closest("button")));
  }

  /** Call when the storage has changed, with the entry of the picture on screen. */
  update(current) {
    this.#currentKey = current && keyOf(current);
    if (this.#panel.matches(":popover-open")) this.#refresh();
  }

  #actions = {
    new: () => {
      this.#panel.hidePopover();
      return this.#page.newPicture();
    },
    open: async (entry) => {
      this.#panel.hidePopover();
      if (keyOf(entry) === this.#currentKey) return;
      const found = await storage.read(entry.id);
      if (found) await this.#page.open(found);
      else this.#page.notify("That picture was deleted in another tab");
    },
    star: (entry) => storage.star(entry, !entry.isStarred),
    duplicate: (entry) => storage.duplicate(entry).then(() => this.#list.scrollTo(0, 0)),
    // The picture on screen is cleared, or else its next stroke would bring it back.
    delete: (entry) => (keyOf(entry) === this.#currentKey ? this.#page.clear() : binWithNotice(entry, this.#page.notify)),
    restore: storage.restore,
    deleteForGood: storage.deleteForGood,
    empty: () => Promise.all(this.#entries.map(storage.deleteForGood)),
    bin: () => this.#show(true),
    back: () => this.#show(false),
  };

  async #press(button) {
    // What cannot be undone takes a second tap on the same button.
    const isFirstTap = button?.matches("[data-ask]:not(.asking)");
    this.#panel.querySelector(".asking")?.classList.remove("asking");
    if (isFirstTap) return button.classList.add("asking");
    if (!button) return;
    try {
      await this.#actions[button.value](button.closest("li")?.entry);
    } catch (error) {
      this.#page.notify(storageProblem(error), true);
    }
    this.#refresh();
  }

  #show(showsBin) {
    this.#showsBin = showsBin;
    this.#panel.classList.toggle("bin", showsBin);
    this.#panel.querySelector(".asking")?.classList.remove("asking");
    this.#entries = [];
    this.#layOut(0);
    this.#panel.classList.remove("empty");
    this.#refresh();
  }

  async #refresh() {
    const all = await storage.list().catch((error) => this.#page.notify(storageProblem(error), true));
    this.#entries = all?.filter((entry) => Boolean(entry.removed) === this.#showsBin) ?? [];
    this.#panel.classList.toggle("empty", !this.#entries.length);
    this.#layOut(Math.max(BATCH, this.#cards.size));
  }

  /** Shows the first `count` entries. A card that stays is not moved, so it keeps its thumbnail and the focus. */
  #layOut(count) {
    const old = this.#cards;
    this.#cards = new Map();
    for (const entry of this.#entries.slice(0, count)) {
      const key = keyOf(entry);
      const card = old.get(key) ?? this.#newCard(entry);
      old.delete(key);
      card.entry = entry;
      card.ariaCurrent = key === this.#currentKey;
      card.querySelector("[value=star]")?.setAttribute("aria-pressed", Boolean(entry.isStarred));
      this.#cards.set(key, card);
    }
    for (const card of old.values()) {
      this.#observer.unobserve(card);
      card.remove();
    }
    [...this.#cards.values()].forEach((card, index) => {
      if (card !== this.#list.children[index]) this.#list.insertBefore(card, this.#list.children[index] ?? null);
    });
  }

  #newCard({ written, removed }) {
    const card = create("li", {}, $(removed ? "#bin-card" : "#card").content.cloneNode(true));
    card.querySelector("time").textContent = (isToday(written) ? TIME : DAY).format(written);
    this.#observer.observe(card);
    return card;
  }

  #cameIntoView(sightings) {
    for (const { target: card } of sightings.filter((sighting) => sighting.isIntersecting)) {
      this.#observer.unobserve(card);
      // A picture that cannot be drawn has a blank card, and opening it says why.
      this.#showThumbnail(card).catch(() => {});
      if (card === this.#list.lastElementChild) this.#layOut(this.#cards.size + BATCH);
    }
  }

  async #showThumbnail(card) {
    const jpeg = (await storage.readThumbnail(card.entry)) ?? (await this.#drawThumbnail(card));
    const image = card.querySelector("img");
    image.src = URL.createObjectURL(new Blob([jpeg], { type: "image/jpeg" }));
    await image.decode().finally(() => URL.revokeObjectURL(image.src));
    image.classList.add("loaded");
  }

  /** A thumbnail is drawn when it is first looked at, so that autosave has less to do. */
  #drawThumbnail(card) {
    const draw = async () => {
      if (!card.checkVisibility()) throw new Error("the card no longer shows");
      const { entry, canvas } = await storage.read(card.entry.id);
      const jpeg = await shrink(await this.#fluid.picture(canvas));
      // A full storage must not hide the pictures that could be deleted.
      await storage.writeThumbnail(entry, jpeg).catch(() => {});
      return jpeg;
    };
    this.#drawing = this.#drawing.then(draw, draw);
    return this.#drawing;
  }
}
