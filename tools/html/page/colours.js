// Colours of what is drawn on canvases. Those that differ by theme come from the style sheet.

const HUES = [212, 28, 152, 340, 262, 48, 186, 4, 96, 300];

/** In the order of WAIT_REASONS. */
export const WAIT_COLOURS = ['#e5534b', '#3d8fe0', '#b072e0', '#8b97a5', '#b39a62'];

/** Text on any of the fills. */
export const INK = '#14191f';

/** @param {string} name */
export function themed(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {number} index */
export function lineColour(index, opacity = 1) {
  return `hsl(${HUES[index % HUES.length]} 68% 50% / ${opacity})`;
}

/** @param {number} index */
export function fillColour(index) {
  return `hsl(${HUES[index % HUES.length]} 66% ${[68, 78, 60][Math.floor(index / HUES.length) % 3]}%)`;
}

/**
 * The colour that a program chose, if it did.
 * @param {number} number 0, or one more than 0xRRGGBB
 */
export function givenColour(number) {
  return number === 0 ? undefined : `#${(number - 1).toString(16).padStart(6, '0')}`;
}

/**
 * Text on such a colour.
 * @param {number} number
 */
export function inkOn(number) {
  const [red, green, blue] = [16, 8, 0].map((shift) => ((number - 1) >> shift) & 255);
  return number !== 0 && 0.3 * red + 0.59 * green + 0.11 * blue < 128 ? '#fff' : INK;
}

/**
 * Warm on the CPU and cool off it, with the kernel apart. A name always has the same shade.
 * @param {string} name
 * @param {'on' | 'off' | 'kernel'} kind
 */
export function frameColour(name, kind) {
  let hash = 7;
  for (let index = 0; index < Math.min(name.length, 64); index++) hash = (hash * 31 + name.charCodeAt(index)) % 1009;
  const [hue, spread, saturation] = { on: [14, 32, 88], off: [196, 32, 78], kernel: [140, 30, 38] }[kind];
  return `hsl(${hue + (hash % spread)} ${saturation}% ${66 + (hash % 9)}%)`;
}
