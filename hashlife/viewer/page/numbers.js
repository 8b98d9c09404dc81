// Exact integers of any length, to and from text.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const LONGEST_TYPED = 4000; // digits, which is more than any coordinate has
const TERM = /^([-+]?)(\d+)(?:\.(\d+))?(?:e(\d+)|(?:\*(\d+))?\^(\d+))?$/;

/** @param {bigint} number */
export function abs(number) {
  return number < 0n ? -number : number;
}

/** @template {number | bigint} T @param {T} value @param {T} least @param {T} most */
export function clamp(value, least, most) {
  if (value < least) return least;
  if (value > most) return most;
  return value;
}

/** The logarithm of a number that may be too large for a float. @param {bigint} number */
export function log2(number) {
  const dropped = Math.max(0, 4 * number.toString(16).length - 52);
  return dropped + Math.log2(Number(number >> BigInt(dropped)));
}

/** Every digit, in groups of three. @param {bigint} number */
export function inFull(number) {
  return number.toLocaleString("en").replace("-", "−");
}

/** Every digit if they fit a line, and else the first and last. @param {bigint} number */
export function bothEnds(number) {
  const text = inFull(number);
  if (text.length <= 44) return text;
  const digits = inFull(BigInt(String(abs(number)).length));
  return `${text.slice(0, text.indexOf(",", 3))},…,${text.slice(-11)} (${digits}\u00a0digits)`;
}

/** Such as 1,024, 10¹⁸ + 30 or ≈1.667×10²⁹. @param {bigint} number */
export function briefly(number) {
  const size = abs(number);
  if (size < 10n ** 12n) return inFull(number);
  const unit = 10n ** BigInt(String(size).length - 4);
  const rounded = ((size + unit / 2n) / unit) * unit;
  const digits = String(rounded);
  const mantissa = Number(digits.slice(0, 4)) / 1000;
  const exponent = String(digits.length - 1).replace(/\d/g, (digit) => SUPERSCRIPTS[+digit]);
  const head = `${number < 0n ? "−" : ""}${mantissa === 1 ? "" : `${mantissa}×`}10${exponent}`;
  const rest = number - (number < 0n ? -rounded : rounded);
  if (abs(rest) >= 10n ** 6n) return `≈${head}`;
  return rest ? `${head} ${rest > 0n ? "+" : "−"} ${inFull(abs(rest))}` : head;
}

/**
 * The integer that a person typed, such as -1,000, 2.5e17 or 3*2^60+1, or else null.
 * @param {string} text
 */
export function parseInteger(text) {
  const plain = text.toLowerCase().replace(/[,\s](?=\d{3}(?!\d))|\s(?=\D|$)|\B\s/g, "");
  let total = 0n;
  for (const term of plain
    .replaceAll("−", "-")
    .replaceAll("**", "^")
    .split(/(?=[-+])/)) {
    const match = TERM.exec(term);
    if (!match) return null;
    const [, sign, whole, decimals = "", tens, times, power] = match;
    if (power && !times && decimals) return null;
    const factor = power && !times ? "1" : whole + decimals;
    const [base, exponent] = power ? [times ?? whole, power] : ["10", tens ?? "0"];
    if (!(factor.length + Math.log10(+base || 1) * +exponent <= LONGEST_TYPED)) return null;
    const value = BigInt(sign + factor) * BigInt(base) ** BigInt(exponent);
    const divisor = 10n ** BigInt(decimals.length);
    if (value % divisor) return null;
    total += value / divisor;
  }
  return total;
}
