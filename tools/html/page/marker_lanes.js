// The timeline's lanes of moments: markers, and images.

import { givenColour, themed } from './colours.js';
import { drawFitted, el, freshContext, swatch } from './dom.js';
import { whole } from './format.js';
import { picture } from './pictures.js';
import { firstWhere } from './rows.js';

/**
 * @typedef {object} Moments
 * @property {Float64Array | number[]} times in rising order
 * @property {(index: number) => string} text
 * @property {(index: number) => string} colour
 * @property {(index: number) => import('./dom.js').Child[]} describe
 * @property {number} mostDescribed
 */

/**
 * @param {string} title
 * @param {Moments} moments
 * @returns {import('./lane.js').Lane}
 */
function momentLane(title, { times, text, colour, describe, mostDescribed }) {
  const canvas = el('canvas', { 'aria-hidden': 'true' });
  const height = 22;
  const firstFrom = (/** @type {number} */ time) => firstWhere(times.length, (index) => times[index] >= time);
  let reach = 0;
  canvas.style.height = `${height}px`;
  return {
    element: el('div', { class: 'lane' }, el('div', { class: 'label' }, title), canvas),
    draw([from, to]) {
      const { context, width } = freshContext(canvas, height);
      const pixel = (to - from) / (width - 3);
      const ink = themed('text');
      reach = 5 * pixel;
      // Of those within three pixels, the last is drawn. Its text goes on whichever side has room.
      for (let index = firstFrom(from), taken = 0; times[index] <= to; index++) {
        const x = (times[index] - from) / pixel;
        index = Math.max(firstFrom(Math.min(times[index] + 3 * pixel, to + 1)) - 1, index);
        const next = times[index + 1] <= to ? (times[index + 1] - from) / pixel : width;
        context.fillStyle = colour(index);
        context.fillRect(x, 3, 3, height - 6);
        context.fillStyle = ink;
        const [before, after] = [x - taken - 8, next - x - 10];
        const wanted = Math.max(before, after) < 20 ? Infinity : context.measureText(text(index)).width;
        const isBefore = wanted > after && wanted <= before;
        const room = isBefore ? before : after;
        drawFitted(context, text(index), isBefore ? x - 4 - wanted : x + 7, height / 2 + 0.5, room);
        taken = isBefore ? x + 3 : Math.min(x + 7 + wanted, next);
      }
    },
    describe(time) {
      const first = firstFrom(time - reach);
      const count = firstFrom(time + reach) - first;
      const lines = Array.from({ length: Math.min(count, mostDescribed) }, (_, index) => describe(first + index));
      return count > mostDescribed ? [...lines, [`and ${whole(count - mostDescribed)} more`]] : lines;
    },
  };
}

/** @param {import('./capture.js').Capture} capture */
function markerLane({ markers: rows, header }) {
  const text = (/** @type {number} */ row) => header.marker_texts[rows.what[row]];
  const colour = (/** @type {number} */ row) => givenColour(rows.line[row]) ?? themed('accent');
  return momentLane('Markers', {
    times: rows.start,
    text,
    colour,
    mostDescribed: 6,
    describe: (row) => [
      swatch(colour(row)),
      `${text(row) || '(no text)'}, from ${header.annotators[rows.place[row]]}`,
      rows.weight[row] > 1 && `, ${whole(rows.weight[row])} times`,
    ],
  });
}

/** @param {import('./types.js').Header} header */
function imageLane({ images, annotators }) {
  return momentLane('Images', {
    times: images.map(({ time }) => time),
    text: (index) => images[index].text,
    colour: () => themed('accent'),
    mostDescribed: 1,
    describe: (index) => [picture(images[index]), `${images[index].text}, from ${annotators[images[index].from]}`],
  });
}

/**
 * @param {import('./capture.js').Capture} capture
 * @returns {import('./lane.js').Group['lanes']}
 */
export function markerLanes(capture) {
  const { header, markers } = capture;
  return [
    ...(markers.count > 0 ? [{ id: 'markers', text: 'Markers', make: () => markerLane(capture) }] : []),
    ...(header.images.length > 0 ? [{ id: 'images', text: 'Images', make: () => imageLane(header) }] : []),
  ];
}
