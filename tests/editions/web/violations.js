/**
 * A page's serious faults of accessibility, once axe is loaded. A function for Playwright to call.
 * Most of a page's elements are tokens of code and formulas. Those that no rule could fault are
 * kept from axe, which would spend most of its time on them.
 */
async () => {
  const TOKEN = "pre span, .katex-html *, .katex-mathml *";
  // A rule may read these for their words.
  const NAMED = "a, button, label, summary, [aria-label], [aria-labelledby]";
  const ATTRIBUTE =
    /^(class|style|xmlns|encoding|math\w+|stretchy|fence|separator|accent|[lr]space)$/;
  const SERIOUS = ["serious", "critical"];
  const { Color, flattenColors, getContrast } = axe.commons.color;
  const spared = new Set();
  const colour = (text) => new Color().parseString(text);

  /** What is behind the element's text, or null if that is more than a flat colour. */
  function backdropOf(style, behind) {
    const effects = [style.backgroundImage, style.opacity, style.filter, style.mixBlendMode];
    if (!behind || effects.join() !== "none,1,none,normal") return null;
    if (style.backgroundColor === "rgba(0, 0, 0, 0)") return behind;
    return { paint: flattenColors(colour(style.backgroundColor), behind.paint), inks: new Map() };
  }

  /** axe measures the first token in each ink on each backdrop, and every one that is faint. */
  function repeatsAClearInk(token, style, { paint, inks }) {
    const ink = [token.namespaceURI, style.webkitTextFillColor, style.fontSize].join();
    if (inks.has(ink)) return inks.get(ink) && style.textShadow === "none";
    inks.set(ink, getContrast(paint, colour(style.webkitTextFillColor)) >= 4.5);
    return false;
  }

  function scrollsWithoutFocus(box, style) {
    if (!/auto|scroll/.test(style.overflow) || box.getAttribute("tabindex") === "0") return false;
    return box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight;
  }

  function isPlain(token) {
    const hasPlainAttributes = token.getAttributeNames().every((name) => ATTRIBUTE.test(name));
    return hasPlainAttributes && !token.getAttribute("style")?.includes("important");
  }

  /** Whether the element is spared, with all that it holds. */
  function spare(element, behind) {
    const style = getComputedStyle(element);
    const backdrop = backdropOf(style, behind);
    if (!backdrop || style.display === "none") return false;
    if (element.matches(NAMED) || scrollsWithoutFocus(element, style)) return false;
    const kept = [...element.children].filter((child) => !spare(child, backdrop));
    if (kept.length || !element.matches(TOKEN) || !isPlain(element)) return false;
    const hasText = [...element.childNodes].some((node) => /[^\s\u200b]/.test(node.data ?? ""));
    if (hasText && !repeatsAClearInk(element, style, backdrop)) return false;
    spared.add(element);
    return true;
  }

  spare(document.documentElement, { paint: colour("#fff"), inks: new Map() });
  // axe reads a page in these two ways. Taking the tokens out of it would change its layout.
  const parents = new Set([...spared].map((token) => token.parentNode)).difference(spared);
  for (const parent of parents) {
    const value = [...parent.childNodes].filter((node) => !spared.has(node));
    Object.defineProperty(parent, "childNodes", { value, configurable: true });
  }
  document.createTreeWalker = (root, kinds) =>
    Document.prototype.createTreeWalker.call(document, root, kinds, (node) =>
      spared.has(node) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT,
    );

  const lesser = axe._audit.rules.filter(({ impact }) => !SERIOUS.includes(impact));
  const { violations, incomplete } = await axe.run({
    rules: Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }])),
    preload: false,
    selectors: false,
    resultTypes: ["violations"],
  });
  for (const parent of parents) delete parent.childNodes;
  delete document.createTreeWalker;
  return [...violations, ...incomplete.filter(({ error }) => error)].map(
    ({ id, nodes }) => `${id}: ${nodes.slice(0, 3).map(({ html }) => html.slice(0, 200))}`,
  );
};
