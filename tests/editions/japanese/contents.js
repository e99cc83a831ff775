/** What a page or deck holds, read without laying it out. A function for Playwright to call. */
(html) => {
  const page = new DOMParser().parseFromString(html, "text/html");
  const body = page.querySelector("article, .slides");
  const all = (selector, root = body) => [...root.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((element) => element.textContent);
  const remove = (selector) => {
    for (const element of all(selector, page)) element.remove();
  };

  const found = {
    // Search makes a paragraph's anchor from its words.
    anchors: all("[id]:not(svg *, [id^=p-])").map((element) => element.id),
    names: texts(".caption-number, .statement-name, .eqno, .step-number, .section-number"),
    figures: texts(".live-figure > script").map((text) => JSON.parse(text)),
    answers: all("[data-question]").map((box) => JSON.parse(box.dataset.question)),
  };
  remove("script, style, noscript, .katex-html, [class*=highlight-]:not(.output)");
  for (const element of all("svg text, mn, td, th, dt, li, p, label, button", page)) {
    element.append(" ");
    element.prepend(" ");
  }
  found.passages = texts("p, li, dd, td, pre, figcaption, .step-right, .figure-readouts");

  remove("code, .katex, .reference-entry, .sig, span[lang=en]");
  const spoken = ["aria-label", "alt", "title", "placeholder"].flatMap((name) =>
    all(`[${name}]`, page).map((element) => element.getAttribute(name)),
  );
  const walker = page.createTreeWalker(page, NodeFilter.SHOW_TEXT);
  found.words = spoken;
  while (walker.nextNode()) found.words.push(walker.currentNode.data);
  return found;
};
