/** Builds elements. A string is only ever text: nothing in the console parses markup. */

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Child | Content[]} Content */

/**
 * Sets a function as a listener, an object as CSS properties, and anything else as an attribute.
 * @typedef {string | number | boolean | null | undefined} Attribute
 * @typedef {Record<string, Attribute | ((event: any) => unknown) | Record<string, number>>} Props
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Props} [props] @param {...Content} children
 */
export function h(tag, props = {}, ...children) {
  return furnish(document.createElement(tag), props, children);
}

/** @param {keyof SVGElementTagNameMap} tag @param {Props} props @param {...Content} children */
export function svg(tag, props, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/** Replaces what an element holds. @param {ParentNode} parent @param {Content} content */
export function fill(parent, content) {
  const fragment = new DocumentFragment();
  append(fragment, content);
  parent.replaceChildren(fragment);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Puts the keyboard on something that is not a control. @param {HTMLElement | null} element */
export function moveFocus(element) {
  element?.setAttribute("tabindex", "-1");
  element?.focus({ preventScroll: true });
}

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} element @param {Props} props @param {Content} children
 */
function furnish(element, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (value === undefined || value === null || value === false) continue;
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (typeof value === "object") {
      // The Content-Security-Policy refuses a `style` attribute, but allows this.
      for (const [key, number] of Object.entries(value))
        element.style.setProperty(key, `${number}`);
    } else element.setAttribute(name, value === true ? "" : String(value));
  }
  append(element, children);
  return element;
}

/** @param {ParentNode} parent @param {Content} content */
function append(parent, content) {
  if (Array.isArray(content)) for (const child of content) append(parent, child);
  else if (content) parent.append(content);
}
