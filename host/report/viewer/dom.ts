// Making elements. Text goes in only as text nodes and attribute values, so nothing from the input is ever markup.

type Child = Node | string | false | undefined;
type Attributes = Readonly<Record<string, string | number | false | undefined | (() => void)>>;

function fill<Made extends Element>(element: Made, attributes: Attributes, children: readonly Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** An attribute that is a function listens to the event of that name. */
export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Child | readonly Child[])[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children.flat());
}

export function svg(tag: string, attributes: Attributes = {}, ...children: (Child | readonly Child[])[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children.flat());
}
