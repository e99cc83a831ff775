/** From tokens to a tree. Wherever people differ over what a form means, it asks `choose`. */
import { DOUBT } from "./tokens.js";
import { FUNCTIONS, isNumeral, Unread } from "./words.js";

/** @typedef {import("./words.js").Tree} Tree */

const DEEPEST = 30;
const TALLEST = 60; // a sum grows by one level with each term
const COMPARISONS = ["<", ">", "<=", ">="];

/**
 * @param {import("./tokens.js").Token[]} tokens
 * @param {import("./tokens.js").Choose} choose
 * @param {boolean} commasInNumbers Then max(0,1-m) is not the greatest of 0.1 - m alone.
 */
export function parse(tokens, choose, commasInNumbers) {
  let at = 0;
  let depth = 0;
  let closer = "";

  /** @param {string[]} signs */
  const sees = (...signs) => tokens[at]?.kind === "sign" && signs.includes(tokens[at].text);
  /** @param {string[]} signs */
  const take = (...signs) => (sees(...signs) ? tokens[at++].text : "");
  const seesBracket = () => sees("(", "[", "{");
  const seesOperand = () =>
    at < tokens.length &&
    (tokens[at].kind !== "sign" || seesBracket() || (closer !== "|" && sees("|")));

  function stuck() {
    const text = tokens[at]?.text;
    if (text) return new Unread(_`“${text}” is out of place.`);
    return new Unread(closer ? _`A closing ${closer} is missing.` : _`It is unfinished.`);
  }

  /** @returns {Tree} */
  function sum() {
    let tree = product();
    while (sees("+", "-")) tree = [take("+", "-"), tree, product()];
    return tree;
  }

  /** @returns {Tree} */
  function product() {
    let tree = signed();
    while (sees("*", "/") || seesOperand()) {
      const sign = take("*", "/") || "*";
      const right = signed();
      tree = [sign, tree, sign === "/" ? runOn(right, DOUBT.slash, seesOperand) : right];
    }
    return tree;
  }

  /**
   * Taken the second way, the 2 of 1/2x runs on to be 2x.
   * @param {Tree} start
   * @param {number} doubt
   * @param {() => boolean} goesOn
   */
  function runOn(start, doubt, goesOn) {
    let tree = start;
    while (goesOn() && choose(doubt)) tree = [take("/") || "*", tree, signed()];
    return tree;
  }

  /** @returns {Tree} */
  function signed() {
    if (++depth > DEEPEST) throw new Unread(_`It is nested too deeply to check.`);
    const sign = take("+", "-");
    const tree = sign ? signed() : power();
    depth--;
    return sign === "-" ? ["-", tree] : tree;
  }

  /** @returns {Tree} */
  function power() {
    let base = operand();
    if (take("!")) base = ["factorial", base];
    if (take("%")) base = ["/", base, ["100"]];
    if (!take("^")) return base;
    const exponent = signed();
    // Nobody means x^(2y) by x^2y, but many mean e^(2y) by e^2y.
    const isSettled = isNumeral(exponent[0]) && base[0] !== "#e" && !isNumeral(base[0]);
    const goesOn = () =>
      tokens[at - 1].kind === "leaf" &&
      (sees("/")
        ? mayBeFraction(base, exponent, tokens[at + 1], tokens[at + 2])
        : !isSettled && seesOperand() && !tokens[at].spaced && !seesBracket());
    return ["^", base, runOn(exponent, DOUBT.power, goesOn)];
  }

  /** @returns {Tree} */
  function operand() {
    if (seesBracket()) return enclosed();
    if (sees("|")) return ["abs", enclosed()];
    if (at === tokens.length || tokens[at].kind === "sign") throw stuck();
    const { text, kind } = tokens[at++];
    return kind === "leaf" ? [text] : call(text);
  }

  /** @returns {Tree} */
  function enclosed() {
    const outer = closer;
    closer = ")]}|"["([{|".indexOf(tokens[at++].text)];
    const items = [];
    do {
      const left = sum();
      items.push(
        /** @type {Tree} */ (sees(...COMPARISONS) ? [take(...COMPARISONS), left, sum()] : left),
      );
    } while (take(","));
    if (!take(closer)) throw stuck();
    closer = outer;
    return items.length > 1 ? [",", ...items] : items[0];
  }

  /**
   * @param {string} name
   * @returns {Tree}
   */
  function call(name) {
    const exponent = take("^") && signed();
    if (exponent && !isNumeral(exponent[0])) throw new Unread(_`Put the power after ${name}(…).`);
    const opener = tokens[at]?.text;
    const goesOn = () =>
      sees("/") ? name !== "sqrt" : seesOperand() && tokens[at].kind !== "function";
    const first = seesBracket()
      ? enclosed()
      : name === "frac"
        ? signed()
        : runOn(signed(), DOUBT.argument, goesOn);
    let parts = first[0] === "," ? /** @type {Tree[]} */ (first.slice(1)) : [first];
    if (name === "Piecewise" && parts[0][0] !== ",") parts = [first];
    if (name === "frac" || (name === "binomial" && opener === "{")) {
      parts.push(seesBracket() ? enclosed() : signed());
    }
    if (name === "sqrt" && opener === "[" && sees("{"))
      return ["^", enclosed(), ["/", ["1"], first]];
    const tree = applied(name, parts, commasInNumbers);
    return exponent ? ["^", tree, exponent] : tree;
  }

  const tree = sum();
  if (at < tokens.length) throw stuck();
  requireNumber(tree, 0);
  return tree;
}

/**
 * Whether a slash may belong to the exponent, as in e^3/2 or n^1/2, but not x^2/4 or 3^2/5^2.
 * @param {Tree} base
 * @param {Tree} exponent
 * @param {import("./tokens.js").Token} [divisor]
 * @param {import("./tokens.js").Token} [following]
 */
function mayBeFraction(base, exponent, divisor, following) {
  if (divisor?.kind !== "leaf" || following?.text === "^") return false;
  const top = Number(String(exponent).replace(/^-,/, ""));
  if (base[0] === "#e" || Number.isNaN(top) || top === 1) return true;
  const bottom = Number(divisor.text);
  return Number.isInteger(top) && Number.isInteger(bottom) && top % bottom > 0 && bottom % top > 0;
}

/**
 * @param {string} name
 * @param {Tree[]} parts
 * @param {boolean} refuseOne Whether a function of any number of arguments needs two.
 * @returns {Tree}
 */
function applied(name, parts, refuseOne) {
  const [x, y] = parts;
  const count = FUNCTIONS.get(name)?.[1];
  if (name === "Piecewise" || count === parts.length || (count === 0 && (y || !refuseOne))) {
    return [name, ...parts];
  }
  /** @type {Record<string, Tree>} By name and number of arguments. */
  const rewritten = {
    "frac 2": ["/", x, y],
    "Rational 2": ["/", x, y],
    "Rational 1": x,
    "log 2": ["/", ["log", x], ["log", y]],
    "log2 1": ["/", ["log", x], ["log", ["2"]]],
    "log10 1": ["/", ["log", x], ["log", ["10"]]],
    "log1p 1": ["log", ["+", ["1"], x]],
    "expm1 1": ["-", ["exp", x], ["1"]],
    "ceil 1": ["-", ["floor", ["-", x]]],
    "cbrt 1": ["^", x, ["/", ["1"], ["3"]]],
    "pow 2": ["^", x, y],
  };
  const tree = rewritten[`${name} ${parts.length}`];
  if (!tree) throw new Unread(_`${name} has the wrong number of arguments.`);
  return tree;
}

/**
 * Lists and comparisons belong only in Piecewise((value, condition), …).
 * @param {Tree} tree
 * @param {number} level
 */
function requireNumber([name, ...parts], level) {
  if (level > TALLEST) throw new Unread(_`It has too many terms to check.`);
  if ([",", "#True", ...COMPARISONS].includes(name)) throw new Unread(_`Write one expression.`);
  if (name === "Piecewise" && parts.length) {
    for (const [comma, value, test, more] of parts) {
      if (comma !== "," || more || !["#True", ...COMPARISONS].includes(test[0])) {
        throw new Unread(_`Write Piecewise((a, x < 0), (b, True)).`);
      }
      const [, ...sides] = test;
      for (const part of [value, ...sides]) requireNumber(part, level + 1);
    }
  } else for (const part of parts) requireNumber(part, level + 1);
}
