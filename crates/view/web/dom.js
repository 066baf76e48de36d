// Makes and updates elements. Text only ever goes in as text.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, unknown>} given A class, or attributes, with `style` as CSS text and listeners as `onclick`.
 * @param {(Child | Child[])[]} children
 */
export function element(tag, given = "", ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof given === "string" ? { class: given || undefined } : given)) {
    if (typeof value === "function") made.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value !== undefined && value !== false) setAttribute(made, name, value === true ? "" : String(value));
  }
  made.append(...present(children.flat()));
  return made;
}

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/** @type {(target: Element, name: string, value: string) => void} */
function setAttribute(target, name, value) {
  // The workbench's content policy refuses a style as an attribute.
  if (name === "style" && target instanceof HTMLElement) target.style.cssText = value;
  else target.setAttribute(name, value);
}

/**
 * Makes a parent's children like these, keeping those that it can, so that focus, clicks and open details last through an update.
 * A kept element keeps its old listeners, so listen on the parent. One with another `data-key` is not kept.
 * @param {Node} parent
 * @param {(Child | Child[])[]} children
 */
export function update(parent, ...children) {
  /** @param {Node} node */
  const keyOf = (node) => `${node.nodeName} ${node instanceof HTMLElement ? node.dataset.key : ""}`;
  const wanted = present(children.flat()).map((child) => (typeof child === "string" ? new Text(child) : child));
  const keys = new Set(wanted.map(keyOf));
  [...parent.childNodes].filter((old) => !keys.has(keyOf(old))).forEach((old) => old.remove());
  wanted.forEach((fresh, index) => {
    const old = parent.childNodes[index];
    if (!old || keyOf(old) !== keyOf(fresh)) {
      parent.insertBefore(fresh, old ?? null);
    } else if (old instanceof Element && fresh instanceof Element) {
      for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
        const value = fresh.getAttribute(name);
        if (name === "open" || value === old.getAttribute(name)) continue;
        if (value === null) old.removeAttribute(name);
        else setAttribute(old, name, value);
      }
      update(old, ...fresh.childNodes);
    } else if (old.nodeValue !== fresh.nodeValue) {
      old.nodeValue = fresh.nodeValue;
    }
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/** @param {Element} target Whether it is in the page, and neither it nor anything around it is hidden. */
export const isShown = (target) => target.getClientRects().length > 0;

const ICONS = {
  play: "M4 2L14 8L4 14Z",
  pause: "M3 2H6.5V14H3ZM9.5 2H13V14H9.5Z",
  start: "M2 3H4V13H2ZM9 3V13L4 8ZM14 3V13L9 8Z",
  back: "M11 3H13V13H11ZM9.5 3V13L2.5 8Z",
  forward: "M3 3H5V13H3ZM6.5 3L13.5 8L6.5 13Z",
  close: "M4 3L8 7L12 3L13 4L9 8L13 12L12 13L8 9L4 13L3 12L7 8L3 4Z",
  fork: "M1 7H5L9 2H15V4H10L6.8 8L10 12H15V14H9L5 9H1Z",
  save: "M7 1H9V7H12L8 11.5L4 7H7ZM2 12.5H14V14.5H2Z",
  fit: "M1 1H6V3H3V6H1ZM10 1H15V6H13V3H10ZM1 10H3V13H6V15H1ZM13 10H15V15H10V13H13Z",
  plus: "M7 2H9V7H14V9H9V14H7V9H2V7H7Z",
  minus: "M2 7H14V9H2Z",
  stop: "M5 1.5H11L14.5 5V11L11 14.5H5L1.5 11V5Z",
  logo: "M15 1L9.5 15L7.5 8.5L1 6.5Z",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const [picture, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  Object.entries({ viewBox: "0 0 16 16", class: "icon", "aria-hidden": "true" }).forEach((pair) => picture.setAttribute(...pair));
  path.setAttribute("d", ICONS[name]);
  picture.append(path);
  return picture;
}

/** @type {(name: keyof typeof ICONS, label: string, onclick?: () => void) => HTMLButtonElement} */
export const iconButton = (name, label, onclick) => element("button", { type: "button", class: "plain", title: label, "aria-label": label, onclick }, icon(name));
