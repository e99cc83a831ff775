/** A page's serious faults of accessibility, once axe is loaded. A function for Playwright to call. */
async () => {
  const rule = axe._audit.rules.find(({ id }) => id === "color-contrast");
  const check = axe._audit.checks["color-contrast"];
  const { matches } = rule;
  const backdrops = new Map();
  const cleared = new Map();

  /** The nearest element, from this one up, that paints behind its text or fades it. */
  function backdropOf(element) {
    if (!backdrops.has(element)) {
      const style = getComputedStyle(element);
      const paint = [style.backgroundColor, style.backgroundImage, style.opacity, style.filter];
      const isClear = paint.join() === "rgba(0, 0, 0, 0),none,1,none" && element.parentElement;
      backdrops.set(element, isClear ? backdropOf(element.parentElement) : element);
    }
    return backdrops.get(element);
  }

  function hasEnoughContrast(element, virtual) {
    let ratio;
    const notes = { data: (found) => (ratio = found.contrastRatio), relatedNodes() {} };
    return check.evaluate.call(notes, element, check.options, virtual) === true && ratio > 0;
  }

  // Code and formulas are thousands of spans in a few inks. Once axe has measured an ink on a
  // backdrop and passed it, it is spared the other spans in that ink on that backdrop.
  rule.matches = (element, virtual, context) => {
    if (!element.matches("pre span, .katex-html span")) return matches(element, virtual, context);
    if (![...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE)) return false;
    const { color, webkitTextFillColor, fontSize, fontWeight, textShadow } =
      getComputedStyle(element);
    const ink = [color, webkitTextFillColor, fontSize, fontWeight, textShadow].join();
    const inks = cleared.get(backdropOf(element)) ?? new Set();
    if (inks.has(ink) || !matches(element, virtual, context)) return false;
    if (hasEnoughContrast(element, virtual)) cleared.set(backdropOf(element), inks.add(ink));
    return true;
  };
  const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
  rule.matches = matches;
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes.slice(0, 3).map(({ html }) => html.slice(0, 200))}`);
};
