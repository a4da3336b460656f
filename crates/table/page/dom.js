// Building elements. Text always goes in as text nodes, so nothing from a file can become markup.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */
/** @typedef {Node | string | null | false} Child */

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  return fill(element, ...children);
}

/** Replaces the children of `element`. @template {Element} E @param {E} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== null && child !== false));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} label @param {() => void} action @param {Attributes} [attributes] */
export function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/** The element with this id. @template {HTMLElement} E @param {string} id @param {new () => E} kind */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/** @param {string} id @param {() => void} action */
export const onClick = (id, action) => part(id).addEventListener("click", action);

/** @param {File} file */
export function download(file) {
  const href = URL.createObjectURL(file);
  html("a", { href, download: file.name }).click();
  URL.revokeObjectURL(href);
}

/** Class names, without those that are switched off. @param {(string | false | null | undefined)[]} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** @param {number} share @param {number} digits */
export const percent = (share, digits) => `${(100 * share).toFixed(digits)}%`;

/** A score of whole and half points. @param {number} points */
export const score = (points) => String(points).replace(/^0\.5|\.5/, "½");

/** What is wrong with the first faulty field in sight. One that is hidden is not used. @param {Element} form */
export function fieldProblem(form) {
  const field = [...form.querySelectorAll("input")].find(
    (one) => one.checkVisibility() && !one.validity.valid,
  );
  field?.focus();
  const range = `a whole number from ${field?.min} to ${Number(field?.max).toLocaleString("en")}`;
  return field && `${field.ariaLabel ?? field.labels?.[0]?.textContent?.trim()} must be ${range}`;
}

/** A field for a player's seed under law 5. @param {string} label */
export const seedField = (label) =>
  html("input", { type: "number", min: 0, max: 1e15, placeholder: "Seed", "aria-label": label });

/** A duration, or none for people who asked for less motion. @param {number} ms */
export const paced = (ms) => (matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : ms);

/** @param {number} ms @returns {Promise<void>} */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Scrolls a list, and not the page, to show one of its items. @param {HTMLElement} list @param {Element | null} item */
export function reveal(list, item) {
  if (item instanceof HTMLElement)
    list.scrollTop = item.offsetTop - Math.max(0, list.clientHeight - item.offsetHeight) / 2;
}

/**
 * Lets `element` follow the pointer that went down in `press`, until it is let go or `over` returns true.
 * @param {HTMLElement} element @param {PointerEvent} press
 * @param {{over?: (event: PointerEvent) => boolean, drop: (event: PointerEvent) => void}} handlers
 */
export function follow(element, press, { over, drop }) {
  const listening = new AbortController();
  const options = { signal: listening.signal };
  let moved = false;
  const stop = () => {
    listening.abort();
    element.classList.remove("dragged");
    element.style.translate = "";
  };
  /** @param {PointerEvent} event */
  const move = (event) => {
    const [x, y] = [event.clientX - press.clientX, event.clientY - press.clientY];
    moved ||= Math.hypot(x, y) > 6;
    if (!moved) return;
    element.classList.add("dragged");
    element.style.translate = `${x}px ${y}px`;
    if (over?.(event)) stop();
  };
  /** @param {PointerEvent} event */
  const release = (event) => {
    stop();
    if (!moved) return;
    // The click that ends a drag is not a click on what was dragged.
    const swallow = (/** @type {Event} */ click) => click.stopPropagation();
    addEventListener("click", swallow, true);
    setTimeout(() => removeEventListener("click", swallow, true));
    drop(event);
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", stop, options);
}
