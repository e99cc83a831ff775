/** The link that reports an error names its page. This adds the section that is being read. */
import { beforeFollowing } from "./language.js";

function sectionBeingRead() {
  const headings = [...document.querySelectorAll("article section > :is(h2, h3)")];
  const reached = headings.filter((each) => each.getBoundingClientRect().top < innerHeight / 2);
  const heading = reached.pop();
  if (!heading) return "";
  const words = /** @type {Element} */ (heading.cloneNode(true));
  for (const extra of words.querySelectorAll(".headerlink, math")) extra.remove();
  return `${words.textContent?.replace(/\s+/g, " ").trim()} (#${heading.parentElement?.id})`;
}

export function connectReportLink() {
  const link = document.querySelector("a.report-link");
  if (!(link instanceof HTMLAnchorElement)) return;
  const [blank, line] = [link.href, encodeURIComponent(_`Section: `)];
  beforeFollowing(".report-link", () => {
    link.href = blank.replace(`%0A${line}`, `$&${encodeURIComponent(sectionBeingRead())}`);
  });
}
