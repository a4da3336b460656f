// The second half of a double click, a double tap or a doubled Enter never acts, since the first half may have
// put something else in its place: another player's hand, or a button that loses the game.

const CLICK_MS = 400;
const KEY_MS = 250;
/** How far, in pixels, the second press may be from the first. */
const SLACK = { mouse: 10, finger: 20 };
/** Controls that are meant to be pressed again, and a piece that is in the hand already. */
const REPEATABLE =
  ".repeatable, .square.held, select, textarea, input:is([type=text], [type=number], [type=search])";

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {Event} event @param {Event} before */
function isDeliberate({ target }, before) {
  const control = target instanceof Element ? target.closest(REPEATABLE) : null;
  return before.target instanceof Node && Boolean(control?.contains(before.target));
}

export function ignoreDoublePresses() {
  /** @type {PointerEvent | undefined} */
  let release;
  /** @type {KeyboardEvent | undefined} */
  let key;
  let doubled = false;
  /** @type {<Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => void) => void} */
  const first = (type, listener) => addEventListener(type, listener, true);
  first("pointerup", (event) => {
    release = event;
  });
  first("pointerdown", (event) => {
    // A click between two presses of a key makes the second a new one.
    key = undefined;
    const slack = event.pointerType === "mouse" ? SLACK.mouse : SLACK.finger;
    doubled =
      release !== undefined &&
      event.timeStamp - release.timeStamp < CLICK_MS &&
      Math.hypot(event.screenX - release.screenX, event.screenY - release.screenY) <= slack &&
      !isDeliberate(event, release);
    if (doubled) swallow(event);
  });
  first("mousedown", (event) => doubled && swallow(event));
  // A click that a key or a script makes has no count.
  first("click", (event) => doubled && event.detail > 0 && swallow(event));
  // Text that arrives between two presses, even without keys, makes the second a new one.
  first("input", ({ target }) => {
    if (target instanceof HTMLInputElement && target.type === "text") key = undefined;
  });
  first("keydown", (event) => {
    const presses = event.key === "Enter" || event.key === " ";
    const soon = key?.key === event.key && (event.repeat || event.timeStamp - key.timeStamp < KEY_MS);
    if (presses && key && soon && !isDeliberate(event, key)) swallow(event);
    key = event;
  });
}
