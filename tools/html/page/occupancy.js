// How full each equal part of a time range is, and which row mostly fills it.

import { firstWhere } from './rows.js';

/**
 * @typedef {object} Strip some rows of a table, which go on one line
 * @property {import('./rows.js').Rows} rows
 * @property {number[]} members
 * @property {Int32Array} key the column that tells rows apart
 */

/**
 * @param {Strip} strip
 * @param {import('./types.js').Range} range
 * @param {number} count
 */
export function occupancy({ rows, members, key }, [from, to], count) {
  const fill = new Float32Array(count);
  const owner = new Int32Array(count).fill(-1);
  const lead = new Float32Array(count);
  const scale = count / (to - from);
  const earliest = from - rows.longest - 1;
  for (
    let at = firstWhere(members.length, (index) => rows.start[members[index]] >= earliest);
    at < members.length;
    at++
  ) {
    const row = members[at];
    if (rows.start[row] >= to) break;
    const length = Math.max(rows.length[row], 1);
    const density = rows.weight[row] / length;
    const left = Math.max((rows.start[row] - from) * scale, 0);
    const right = Math.min((rows.start[row] + length - from) * scale, count);
    if (right <= left) continue;
    for (let part = Math.floor(left); part < right; part++) {
      const amount = (Math.min(right, part + 1) - Math.max(left, part)) * density;
      fill[part] += amount;
      // A majority vote in one pass: a key that fills over half of a part ends in the lead.
      lead[part] += owner[part] >= 0 && key[owner[part]] === key[row] ? amount : -amount;
      if (lead[part] < 0 || owner[part] < 0) {
        lead[part] = -lead[part];
        owner[part] = row;
      }
    }
  }
  return { fill, owner };
}
