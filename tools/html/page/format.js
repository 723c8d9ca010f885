// Numbers as text.

const wholeNumbers = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

/** @param {number} value */
export function whole(value) {
  return wholeNumbers.format(value);
}

/**
 * @param {number} value
 * @param {string} noun
 */
export function counted(value, noun) {
  return `${whole(value)} ${noun}${value === 1 ? '' : 's'}`;
}

/** @param {number} share from 0 to 1 */
export function percent(share) {
  return share > 0 && share < 0.0005 ? '<0.1%' : `${(100 * (share || 0)).toFixed(1)}%`;
}

/**
 * @param {number} value
 * @param {number} step
 * @param {string[]} prefixes
 * @param {number} digits
 */
function stepped(value, step, prefixes, digits) {
  let steps = 0;
  for (; Math.abs(value) >= step && steps + 1 < prefixes.length; steps++) value /= step;
  return [String(Number(value.toPrecision(digits))), prefixes[steps]];
}

/**
 * @param {number} value
 * @param {string} units
 */
export function quantity(value, units, digits = 4) {
  const large = ['', 'k', 'M', 'G', 'T'];
  if (!Number.isFinite(value)) return 'no value';
  if (/^B(\/s)?$/.test(units)) return stepped(value, 1024, ['', 'Ki', 'Mi', 'Gi', 'Ti'], digits).join(' ') + units;
  if (/^(s|Hz|V|A|W|J|J\/s)$/.test(units)) {
    if (value !== 0 && Math.abs(value) < 1)
      return stepped(value * 1e9, 1000, ['n', 'µ', 'm'], digits).join(' ') + units;
    return stepped(value, 1000, units === 's' ? [''] : large, digits).join(' ') + units;
  }
  const number = stepped(value, 1000, Math.abs(value) < 1e4 ? [''] : large, digits).join('');
  return /^($|%|\/)/.test(units) ? number + units : `${number} ${units}`;
}

/** @param {number} nanoseconds */
export function duration(nanoseconds) {
  return quantity(nanoseconds / 1e9, 's', 3);
}

/**
 * A time in seconds, with enough digits to tell it from one `step` away.
 * @param {number} time
 * @param {number} step
 */
export function moment(time, step = 1e6) {
  return `${(time / 1e9).toFixed(Math.min(Math.max(Math.ceil(9 - Math.log10(step) - 1e-9), 0), 9))} s`;
}

/**
 * A profile's weight: samples on the CPU, and time off it.
 * @param {'on' | 'off'} mode
 * @param {number} weight
 */
export function weightText(mode, weight) {
  return mode === 'on' ? counted(weight, 'sample') : duration(weight);
}
