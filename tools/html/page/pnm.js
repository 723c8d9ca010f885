// Netpbm's bitmaps, greymaps and pixmaps, which browsers do not show.

const GAP = String.raw`(?:\s|#[^\n\r]*[\n\r])+`;
const BITMAP_HEADER = new RegExp(String.raw`^P([14])${GAP}(\d+)${GAP}(\d+)\s`);
const HEADER = new RegExp(String.raw`^P([2356])${GAP}(\d+)${GAP}(\d+)${GAP}(\d+)\s`);
const MOST_PIXELS = 1 << 25;

/**
 * @param {number} kind the digit after the P
 * @param {string} body a character for each byte
 * @param {{width: number, most: number}} shape
 * @returns {{count: number, at: (index: number) => number}}
 */
function samplesOf(kind, body, { width, most }) {
  if (kind <= 3) {
    const words = body.match(kind === 1 ? /[01]/g : /\d+/g) ?? [];
    return { count: words.length, at: (index) => Number(words[index]) };
  }
  if (kind === 4) {
    const stride = Math.ceil(width / 8);
    return {
      count: Math.floor(body.length / stride) * width,
      at(index) {
        const x = index % width;
        return (body.charCodeAt(Math.floor(index / width) * stride + (x >> 3)) >> (7 - (x & 7))) & 1;
      },
    };
  }
  if (most < 256) return { count: body.length, at: (index) => body.charCodeAt(index) };
  return { count: body.length >> 1, at: (index) => 256 * body.charCodeAt(2 * index) + body.charCodeAt(2 * index + 1) };
}

/**
 * Null if the file is damaged.
 * @param {string} file a character for each byte
 */
export function decodePnm(file) {
  const start = file.slice(0, 4096);
  const header = BITMAP_HEADER.exec(start) ?? HEADER.exec(start);
  if (!header) return null;
  const [kind, width, height, most = 1] = header.slice(1).map(Number);
  const channels = kind % 3 === 0 ? 3 : 1;
  const pixels = width * height;
  const { count, at } = samplesOf(kind, file.slice(header[0].length), { width, most });
  if (!(pixels > 0 && pixels <= MOST_PIXELS && most > 0 && count >= pixels * channels)) return null;
  const image = new ImageData(width, height);
  const { data } = image;
  data.fill(255);
  for (let pixel = 0; pixel < pixels; pixel++) {
    for (let channel = 0; channel < 3; channel++) {
      const level = at(pixel * channels + (channel % channels)) / most;
      // In a bitmap, 1 is black.
      data[4 * pixel + channel] = 255 * (kind % 3 === 1 ? 1 - level : level);
    }
  }
  return image;
}
