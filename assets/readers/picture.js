// Pictures are drawn afresh, which turns them upright and leaves out where and when they were taken.

/** The longest side that models take without shrinking it themselves, and one that is enough for print. */
const [FOR_A_MODEL, FOR_A_DOCUMENT] = [1568, 3000];
/** In bytes. As base64, that stays under the 5 MB of one request to Office. */
const HEAVIEST = 3_000_000;

/**
 * @param {File} file
 * @param {string} type What it is to become.
 */
export async function read(file, type) {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error("It is damaged: the picture cannot be decoded.");
  });
  const [forModel, picture] = [await encoded(bitmap, FOR_A_MODEL, type), await encoded(bitmap, FOR_A_DOCUMENT, type)];
  bitmap.close();
  return { kind: "Picture", parts: [], model_image: forModel.image, picture };
}

/**
 * @param {ImageBitmap | HTMLCanvasElement} source
 * @param {number} longest
 * @param {string} type
 * @returns {Promise<{ image: import("./index.js").Image, width: number, height: number }>}
 */
export async function encoded(source, longest = FOR_A_MODEL, type = "image/jpeg") {
  const scale = Math.min(1, longest / Math.max(source.width, source.height));
  const [width, height] = [source.width, source.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(context, { fillStyle: "white", imageSmoothingQuality: "high" });
  if (type === "image/jpeg") context.fillRect(0, 0, width, height);
  context.drawImage(source, 0, 0, width, height);
  const base64 = canvas.toDataURL(type, 0.92).split(",")[1];
  if (base64.length * 0.75 <= HEAVIEST) return { image: { media_type: type, base64 }, width, height };
  return encoded(source, Math.max(width, height) * 0.7, type);
}
