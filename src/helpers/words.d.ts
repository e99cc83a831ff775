/** Marks words that a reader sees. bundling.py removes the mark, and puts in their translation. */
declare function _(words: TemplateStringsArray, ...fields: unknown[]): string;
