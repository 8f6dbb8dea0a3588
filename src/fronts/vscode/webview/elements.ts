// The page's building blocks. A string always becomes a text node, so no name can become markup.
import { percent, shareOf } from "./numbers";

type Child = Node | string | false | undefined;

/** `selector` is a tag and its classes, as in "p.note". */
export function element(selector: string, ...children: Child[]): HTMLElement {
  const [tag = "div", ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children.filter((child) => child !== undefined && child !== false));
  return made;
}

/** For a size or a colour that comes from data. The page's policy forbids a `style` attribute, but not the property. */
export function styled(selector: string, style: Partial<CSSStyleDeclaration>): HTMLElement {
  const made = element(selector);
  Object.assign(made.style, style);
  return made;
}

export function button(label: string, onClick: () => void): HTMLElement {
  const made = element("button", label);
  made.addEventListener("click", onClick);
  return made;
}

export function card(title: string, subtitle: string, ...content: Child[]): HTMLElement {
  const made = element("section.card", element("h2", title), element("p.note", subtitle), ...content);
  made.ariaLabel = title;
  return made;
}

export function placeholder(text: string): HTMLElement {
  return element("p.placeholder", text);
}

/** Screen readers need no label on the bar, since its figure always stands beside it. */
export function bar(part: number, whole: number): HTMLElement {
  return element("div.bar", styled("span", { width: `${100 * (shareOf(part, whole) ?? 0)}%` }));
}

interface Gauge {
  readonly label: string;
  readonly part: number;
  readonly whole: number;
  /** Defaults to the percentage. */
  readonly figure?: string;
  readonly note?: string;
}

export function gauge({ label, part, whole, figure = percent(part, whole), note }: Gauge): HTMLElement {
  return element(
    "div.gauge",
    element("div.labels", element("span", label), element("strong", figure)),
    bar(part, whole),
    note !== undefined && element("p.note", note),
  );
}

/** The first cell of a row is its heading. */
export function table(headings: readonly Child[], rows: readonly (readonly Child[])[]): HTMLElement {
  const cell = (content: Child, scope?: string): HTMLElement =>
    scope ? Object.assign(element("th", content), { scope }) : element("td", content);
  const body = rows.map((row) => element("tr", ...row.map((content, i) => cell(content, i === 0 ? "row" : undefined))));
  const head = element("tr", ...headings.map((heading) => cell(heading, "col")));
  return element("div.scrolls", element("table", element("thead", head), element("tbody", ...body)));
}
