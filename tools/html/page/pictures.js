// The images that programs sent. Only raster formats are shown, so none can hold a script.

import { el, fill } from './dom.js';
import { quantity } from './format.js';
import { decodePnm } from './pnm.js';

/** @typedef {import('./types.js').Image} Image */

const BROWSERS_OWN = ['png', 'jpeg', 'gif', 'bmp', 'webp', 'ico'];

/** @type {WeakMap<Image, string>} */
const addresses = new WeakMap();

/**
 * Empty if it cannot be shown.
 * @param {Image} image
 */
function addressOf({ format, data }) {
  if (data && BROWSERS_OWN.includes(format)) return `data:image/${format};base64,${data}`;
  const pixels = data && format === 'pnm' && decodePnm(atob(data));
  if (!pixels) return '';
  const canvas = el('canvas', { width: String(pixels.width), height: String(pixels.height) });
  canvas.getContext('2d')?.putImageData(pixels, 0, 0);
  return canvas.toDataURL();
}

/** @param {Image} image */
export function picture(image) {
  const src = addresses.get(image) ?? addressOf(image);
  addresses.set(image, src);
  const frame = el('span', { class: 'picture' });
  const excuse = () => {
    const why = image.data === null ? 'left out of this page' : 'cannot be shown';
    fill(frame, el('small', {}, `${image.format}, ${quantity(image.bytes, 'B')}: ${why}`));
  };
  if (!src) {
    excuse();
    return frame;
  }
  const shown = el('img', { src, alt: image.text });
  shown.addEventListener('error', excuse);
  shown.addEventListener('load', () => shown.classList.toggle('small', shown.naturalWidth < shown.clientWidth));
  frame.append(shown);
  return frame;
}
