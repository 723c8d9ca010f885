// One row of the timeline.

/**
 * @typedef {object} Lane
 * @property {HTMLElement} element its label, and its canvas
 * @property {(view: import('./types.js').Range) => void} draw
 * @property {(time: number) => import('./dom.js').Child[][]} describe lines for the tooltip
 * @property {(time: number) => number | undefined} [threadAt] which a click there selects
 */

/**
 * @typedef {object} Group
 * @property {string} title
 * @property {import('./dom.js').Child[]} [note]
 * @property {{id: string, text: string, make: () => Lane}[]} lanes `text` is what the filter looks in
 * @property {number} atFirst how many are shown until more are asked for
 */

export {};
