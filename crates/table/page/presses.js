// People press twice, and the second press lands on whatever the first one brought. So nothing that cannot be
// undone is put within reach of the last press. Time plays no part in this.

/** How far, in pixels, a second press may stray from the first. */
const REACH = 44;
/** A phone gives a tap to any button that is close to it, so buttons keep further off. */
const CLEARANCE = REACH + 20;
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

/** @param {PointerEvent} event */
const isNear = ({ clientX, clientY }) =>
  last !== null && Math.hypot(clientX - last.x, clientY - last.y) <= REACH;

/** Whether a second press could land in this box. @param {DOMRect} box @param {number} lowered How far it has been moved down. */
function isInReach({ left, right, top, bottom, width }, lowered = 0) {
  if (!last || !width) return false;
  const y = last.y + lowered;
  return (
    last.x > left - CLEARANCE && last.x < right + CLEARANCE && y > top - CLEARANCE && y < bottom + CLEARANCE
  );
}

/**
 * Pieces and tiles cannot step aside as buttons do. So a press on one, where the last press was, may do only what
 * can be undone. Pressing the same `thing` once more does the rest.
 * @param {string} thing
 */
export function holdsBack(thing) {
  const holds = isEcho && heldBack.before !== thing;
  if (holds) heldBack.now = thing;
  return holds;
}

/** Moves a dialog to an edge of the window, if its buttons would be under the last press. @param {HTMLDialogElement} dialog */
export function placeClear(dialog) {
  const isClear = () =>
    [...dialog.querySelectorAll("button")].every((one) => !isInReach(one.getBoundingClientRect()));
  for (const place of ["middle", "bottom", "top"]) {
    dialog.dataset.place = place;
    if (isClear()) return;
  }
}

/** The layout leaves room around each row. This is for a press in the row itself, or in a dialog above it. */
function lowerRows() {
  for (const row of document.querySelectorAll(ROWS)) {
    if (!(row instanceof HTMLElement)) continue;
    const lowered = Number.parseFloat(row.style.paddingTop) || 0;
    const buttons = [...row.querySelectorAll("button:not([aria-pressed])")];
    const boxes = buttons
      .filter((one) => one.textContent !== last?.label)
      .map((one) => one.getBoundingClientRect());
    const top = Math.min(...boxes.map((box) => box.top)) - lowered;
    const mustMove = boxes.some((box) => isInReach(box, lowered));
    row.style.paddingTop = last && mustMove ? `${Math.ceil(last.y + CLEARANCE - top)}px` : "";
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
  new MutationObserver(lowerRows).observe(document.body, changes);
}
