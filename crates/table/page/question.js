// Asks before something that loses the game.

import { fill, find, onClick, part } from "./dom.js";
import { placeClear } from "./presses.js";

const dialog = find("question", HTMLDialogElement);
let onYes = () => {};

/** The focus goes to the question, and not to an answer. @param {{title: string, cost: string, yes: string}} words @param {() => void} action */
export function askFirst({ title, cost, yes }, action) {
  fill(part("question-title"), title);
  fill(part("question-cost"), cost);
  fill(part("question-yes"), yes);
  onYes = action;
  dialog.showModal();
  placeClear(dialog, ["middle", "bottom", "top"]);
}

export const dropQuestion = () => dialog.close();

onClick("question-no", dropQuestion);
onClick("question-yes", () => {
  dropQuestion();
  onYes();
});
