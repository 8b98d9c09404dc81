// Exact integers of any length, to and from text.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const LONGEST_TYPED = 4000; // digits, which is more than any coordinate has
const LITERAL = /^(\d{1,3}(?:[,\s]\d{3})+|\d*)(?:\.(\d+))?(?:e([-+]?\d+))?$/;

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

/** Every digit if they fit a line, or else the first few and the last few. @param {bigint} number */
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
 * The integer that a person typed or pasted, such as -1,000, 1e+18, 2^10*3 or 2.5×10¹⁷ + 374. It is
 * null if the text is no such sum, or if a term of the sum is not a whole number.
 * @param {string} text
 */
export function parseInteger(text) {
  const plain = text
    .toLowerCase()
    .replace(/[⁰¹²³⁴-⁹]+/g, (exponent) => `^${exponent.normalize("NFKC")}`)
    .replace(/[−–]/g, "-")
    .replaceAll("**", "^")
    .trim();
  const terms = plain.match(/[-+]?(?:e[-+]|[^-+])+/g);
  if (terms?.join("") !== plain) return null;
  let total = 0n;
  for (const term of terms) {
    let [numerator, denominator] = [term[0] === "-" ? -1n : 1n, 1n];
    for (const factor of term.replace(/^[-+]/, "").split(/[*×·]/)) {
      const value = parsePower(factor);
      if (!value) return null;
      [numerator, denominator] = [numerator * value[0], denominator * value[1]];
      if (!isShort(abs(numerator), 1n) || !isShort(denominator, 1n)) return null;
    }
    if (numerator % denominator) return null;
    total += numerator / denominator;
  }
  return total;
}

/** Whether a power is small enough to work out. @param {bigint} base @param {bigint} exponent */
function isShort(base, exponent) {
  return log2(base || 1n) * Number(exponent) <= LONGEST_TYPED * Math.log2(10);
}

/**
 * The numerator and denominator of a number such as 2.5e3 or 2^3^2, or else null.
 * @param {string} text @returns {[bigint, bigint] | null}
 */
function parsePower(text) {
  const [base, ...above] = text.split("^");
  const [, whole = "", decimals = "", tens = "0"] = LITERAL.exec(base.trim()) ?? [];
  const digits = whole.replace(/\D/g, "") + decimals;
  const shift = Number(tens) - decimals.length;
  const exponent = above.length ? parseInteger(above.join("^")) : 1n;
  if (!digits || exponent === null || Math.abs(shift) > LONGEST_TYPED) return null;
  const scale = 10n ** BigInt(Math.abs(shift));
  const [top, bottom] = shift < 0 ? [BigInt(digits), scale] : [BigInt(digits) * scale, 1n];
  const isComputable = isShort(top, exponent) && isShort(bottom, exponent);
  return isComputable ? [top ** exponent, bottom ** exponent] : null;
}
