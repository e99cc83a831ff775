/** Numbers as the book prints them; numbers.py does the same in Python. */

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/**
 * @param {number} value
 * @param {import("./spec.js").Format} format
 */
export function formatValue(value, { digits, unit, scientific, options }) {
  if (options && !Number.isNaN(value)) return options[value];
  const number = formatNumber(value, digits, scientific).replace("-", "−");
  return ["", "°", "%"].includes(unit) ? number + unit : `${number}\u00a0${unit}`;
}

/**
 * Where the reader's hand puts a slider. One that is judged stops only at the values it can show,
 * so that the picture, the readouts and the verdict are all of the numbers on the screen.
 * @param {import("./spec.js").ControlSpec} control
 * @param {number} value
 */
export function reachable({ judged, whole, low, high, digits, scientific }, value) {
  const free = !judged || whole || value <= low || value >= high;
  return free ? value : asShown(value, digits, scientific);
}

/**
 * The number that the reader sees.
 * @param {number} value
 * @param {number} digits
 * @param {boolean} [scientific]
 */
export function asShown(value, digits, scientific) {
  return Number(decimalsOf(value, digits, scientific));
}

/**
 * @param {number} value
 * @param {number} digits
 * @param {boolean} [scientific]
 */
function decimalsOf(value, digits, scientific) {
  // The next float outwards, as in Python, so that both round 0.285 up.
  const nudged = value + value * 2 ** -53;
  const exponential = value !== 0 && (scientific || Math.abs(value) >= 1e12);
  return exponential ? nudged.toExponential(digits) : nudged.toFixed(digits);
}

/**
 * @param {number} value
 * @param {number} digits
 * @param {boolean} [scientific]
 */
function formatNumber(value, digits, scientific) {
  if (Number.isNaN(value)) return _`undefined`;
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "-∞";
  const [mantissa, exponent] = decimalsOf(value, digits, scientific).split("e");
  if (exponent) {
    const raised = String(Number(exponent)).replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)]);
    return `${mantissa} × 10${raised.replace("-", "⁻")}`;
  }
  const size = mantissa.replace("-", "");
  const [whole, ...decimals] = size.split(".");
  const grouped = [whole.replace(/\B(?=(\d{3})+$)/g, ","), ...decimals].join(".");
  return value < 0 && Number(size) > 0 ? `-${grouped}` : grouped;
}
