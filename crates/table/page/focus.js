// Keeps the keyboard's focus where play continues, when the control that had it goes away.
// What cannot be undone never takes it: the group does, from which Tab leads to the first of its controls.

/** What a person must answer before anything else. */
const URGENT = ["#stage .offers:has(.primary)", "#between"];
/** Otherwise, in order of preference. Only those of the view that is shown can match. */
const USUAL = [
  "#stage .hand:has(button)",
  '#stage .square[tabindex="0"]',
  "#new-game",
  "#forward",
  "#study-file",
  "#tile-set button",
  "#coach-offers button",
  "#runs-axis",
];

/** @param {Element} element */
const isUsable = (element) =>
  element.isConnected && element.checkVisibility() && !element.matches(":disabled");

/** Focuses the first usable match, without scrolling. @param {string[]} selectors */
export function focusFirst(selectors = [...URGENT, ...USUAL]) {
  const found = selectors.flatMap((selector) => [...document.querySelectorAll(selector)]).find(isUsable);
  if (found instanceof HTMLElement) found.focus({ preventScroll: true });
}

/** A control that is built anew is known again by its `data-key`. */
export function keepFocus() {
  /** @type {HTMLElement | null} */
  let last = null;
  addEventListener("focusin", ({ target }) => {
    last = target instanceof HTMLElement ? target : null;
  });
  const observer = new MutationObserver(() => {
    if (!last || isUsable(last)) return;
    const rebuilt = last.dataset.key ? [`[data-key="${CSS.escape(last.dataset.key)}"]`] : [];
    last = null;
    focusFirst([...URGENT, ...rebuilt, ...USUAL]);
  });
  observer.observe(document.body, {
    childList: true,
    subtree: true,
    attributeFilter: ["hidden", "disabled"],
  });
}
