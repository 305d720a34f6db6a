// Pictures and colours, decoded by the browser into sRGB bytes.

// Pixels. The finest dye is no wider.
const LONGEST_SIDE = 2048;

/** Takes an address or a Blob. Returns `[width, height, bytes]`. */
export async function readPicture(source) {
  const image = await (source instanceof Blob ? createImageBitmap(source) : download(source));
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const size = [image.width, image.height].map((side) => Math.max(1, Math.round(side * scale)));
  const context = new OffscreenCanvas(...size).getContext("2d", { willReadFrequently: true });
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, ...size);
  image.close?.();
  return [...size, new Uint8Array(context.getImageData(0, 0, ...size).data.buffer)];
}

async function download(address) {
  const image = Object.assign(new Image(), { crossOrigin: "anonymous", src: address });
  await image.decode();
  return image;
}

/** Any CSS colour as `#rrggbb`. Undefined stays undefined. */
export function hexColour(colour) {
  if (colour === undefined) return undefined;
  if (!CSS.supports("color", colour)) throw new TypeError(`"${colour}" is not a colour`);
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  context.fillStyle = colour;
  context.fillRect(0, 0, 1, 1);
  const bytes = [...context.getImageData(0, 0, 1, 1).data.subarray(0, 3)];
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}
