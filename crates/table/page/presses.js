// People press twice, and the second press lands on whatever the first one brought. So nothing that cannot be
// undone is put within reach of the last press. Time plays no part in this.

/** How far, in pixels, a second press may stray from the first. */
const REACH = 44;
/** A phone gives a tap to any button that is close to it, so buttons keep further off. */
const CLEARANCE = REACH + 20;
/** How long after the release a browser may send the click. */
const CLICK_MS = 100;
/** The rows whose buttons cannot be undone, apart from any switch. */
const ROWS = "#play .offers, #between";

/** Where the pointer was last let go, and the words on the button there. @type {{x: number, y: number, label: string | null} | null} */
let last = null;
/** What pressed last, unless the mouse has left that place or another key has followed. @type {"pointer" | "key" | null} */
let presser = null;
/** Whether the present press may be the last one over again. */
let isEcho = false;
/** What the press before this one was held back from, and this one. @type {{before: string | null, now: string | null}} */
let heldBack = { before: null, now: null };

/** The end of the present press. @type {Promise<unknown> | null} */
let release = null;

/** A button that is built anew between the press and the release gets no click. So a late answer waits for this. */
export const released = () => release;

/** @param {PointerEvent} event */
const isNear = ({ clientX, clientY }) =>
  last !== null && Math.hypot(clientX - last.x, clientY - last.y) <= REACH;

/** Whether a second press could land on this button. @param {Element} button */
function isInReach(button) {
  const { left, right, top, bottom, width } = button.getBoundingClientRect();
  if (!last || !width) return false;
  const { x, y } = last;
  return x > left - CLEARANCE && x < right + CLEARANCE && y > top - CLEARANCE && y < bottom + CLEARANCE;
}

/**
 * Pieces, tiles and Undo cannot step aside as the rows do. So a press on one, where the last press was, may do only what
 * can be undone. Pressing the same `thing` once more does the rest.
 * @param {string} thing
 */
export function holdsBack(thing) {
  const holds = isEcho && heldBack.before !== thing;
  if (holds) heldBack.now = thing;
  return holds;
}

/**
 * Puts `group` in the first of the `places` of the style sheet at which its buttons are out of reach, if there is one.
 * @param {HTMLElement} group @param {string[]} places
 */
export function placeClear(group, places) {
  const buttons = [...group.querySelectorAll("button:not([aria-pressed])")];
  const others = buttons.filter((button) => button.textContent !== last?.label);
  return places.some((place) => {
    group.dataset.place = place;
    return !others.some(isInReach);
  });
}

/** The usual place is clear of the board and the hand. The others are for a press in the row, or in a dialog above it. */
function placeRows() {
  for (const row of document.querySelectorAll(ROWS)) {
    if (!(row instanceof HTMLElement)) continue;
    row.style.paddingTop = "";
    if (placeClear(row, ["usual", "raised", "left", "right"]) || !last) continue;
    row.dataset.place = "usual";
    const top = row.querySelector("button")?.getBoundingClientRect().top ?? 0;
    row.style.paddingTop = `${Math.ceil(last.y + CLEARANCE - top)}px`;
  }
}

/** @param {boolean} echo */
function beginPress(echo) {
  isEcho = echo;
  heldBack = { before: heldBack.now, now: null };
}

export function watchPresses() {
  /** @type {<Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => void) => void} */
  const first = (type, listener) => addEventListener(type, listener, true);
  first("pointerdown", (event) => beginPress(presser === "pointer" && isNear(event)));
  first("pointerdown", () => {
    release ??= new Promise((resolve) => {
      const listening = new AbortController();
      const end = () => {
        listening.abort();
        release = null;
        resolve(null);
      };
      const options = { capture: true, signal: listening.signal };
      // The click follows the release, and some presses end in neither.
      addEventListener("pointerup", () => setTimeout(end, CLICK_MS), options);
      for (const type of ["click", "pointercancel", "contextmenu"])
        addEventListener(type, () => setTimeout(end), options);
    });
  });
  first("pointerup", ({ clientX, clientY, target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    last = { x: clientX, y: clientY, label: button?.textContent ?? null };
    presser = "pointer";
  });
  first("pointermove", (event) => {
    if (presser === "pointer" && !isNear(event)) presser = null;
  });
  first("keydown", (event) => {
    const presses = event.key === "Enter" || event.key === " ";
    // A key that is held down is one press, however often it repeats.
    if (event.repeat) heldBack.now = null;
    beginPress(presses && presser === "key");
    presser = presses ? "key" : null;
  });
  const changes = { childList: true, subtree: true, attributeFilter: ["hidden", "open"] };
  new MutationObserver(placeRows).observe(document.body, changes);
}
