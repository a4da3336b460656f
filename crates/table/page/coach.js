// The Coach view: the player taps in a game at a real table, and is advised. Each tap is one of the terminal's entries.

import { ask, latestOnly, sentence } from "./api.js";
import { drawChances, drawFindings, drawHand, drawMoves, drawTable, say, tileOf } from "./coach-draw.js";
import { CoachedGames, STORE } from "./coach-games.js";
import { chosenSetup, handSize, showSetup, startSetupForm, USUAL_SETUP } from "./coach-setup.js";
import { button, classes, download, fieldProblem, fill, find, html, onClick, part } from "./dom.js";
import { released } from "./presses.js";
import { tileButtons } from "./tiles.js";

/** @import { Change, Counsel, Scene, Setup } from "./coach-types.js" */

const keys = tileButtons((tile) => inTurn(() => (games.draft ? toggle(tile) : tap(tile))));
const thinking = latestOnly();
let games = CoachedGames.load();
/** @type {Scene | null} */
let scene = null;
/** @type {Counsel | null} */
let counsel = null;
/** The move that is being corrected, and the game before it. @type {{number: number, scene: Scene} | null} */
let correction = null;
/** A tile that fits both ends, and waits for one. @type {string | null} */
let undecided = null;
/** The player whose tiles are shown next, if that is not the one whom the coach asks about. @type {string | null} */
let showing = null;
/** Why the last entry was refused, or what it has cost. */
let warning = "";
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** Quick taps are entered in order, each after the answer to the last. @param {() => unknown} action */
function inTurn(action) {
  const attempt = async () => {
    warning = "";
    part("coach").ariaBusy = "true";
    try {
      await action();
      games.keep();
    } catch (problem) {
      // The place of a move is plain to whoever has just tapped it.
      warning = sentence(sentence(problem).replace(/^Move \d+: /, ""));
    }
    await released();
    draw();
    part("coach").ariaBusy = null;
  };
  queue = queue.then(attempt);
}

/** @param {string} label @param {() => unknown} action @param {import("./dom.js").Attributes} [attributes] */
const offer = (label, action, attributes) =>
  button(label, () => inTurn(action), { "data-key": `coach ${label}`, ...attributes });

/** Shows a game that the server has sent, and asks for the advice or the review. @param {Change} change */
function accept(change) {
  const isSameGame =
    JSON.stringify([scene?.moves, scene?.setup]) === JSON.stringify([change.scene.moves, change.scene.setup]);
  scene = change.scene;
  warning = change.note ? sentence(change.note) : "";
  correction = undecided = null;
  if (!scene.seats.some(({ label, count, tiles }) => label === showing && tiles.length < count))
    showing = null;
  fill(part("coach-saved"));
  if (!isSameGame) think(change);
}

/** @param {Change} change */
async function think({ record, scene: { result } }) {
  const signal = thinking();
  const heading = result ? "Your mistakes" : "Where the tiles are";
  counsel = null;
  drawFindings(heading, [result ? "Going through your moves…" : "Working it out…"]);
  try {
    if (result) return drawFindings(heading, await ask("coach/review", { record }, signal));
    /** @type {Counsel} */
    const found = await ask("coach/counsel", { record }, signal);
    await released();
    if (signal.aborted) return;
    counsel = found;
    drawFindings(heading, found.whereabouts);
    draw();
  } catch (problem) {
    if (!signal.aborted) drawFindings(heading, [sentence(problem)]);
  }
}

/** @param {{line?: string, setup?: Setup}} entry @returns {Promise<Change>} */
const send = (entry) => ask("coach", { record: games.record, ...entry });

/** @param {{line?: string, setup?: Setup}} entry */
async function change(entry) {
  undecided = null;
  const changed = await send(entry);
  games.replace(changed.record);
  accept(changed);
}

/** @param {string} move */
function enter(move) {
  if (correction) return change({ line: `fix ${correction.number} ${move}` });
  return change({ line: showing ? `show ${showing} ${move}` : move });
}

/** @param {string} tile */
function tap(tile) {
  const { line = [], plausible = [], legal = [], result = null } = correction?.scene ?? scene ?? {};
  const ends = [line[0]?.[0], line.at(-1)?.[1]];
  const fitsBoth = ends[0] !== ends[1] && tileOf(ends.join("-")) === tile;
  if (!fitsBoth || result || !plausible.includes(tile) || legal.includes("draw")) return enter(tile);
  undecided = tile;
}

async function undo() {
  const record = games.before.at(-1);
  /** @type {Change} */
  const changed = await (record ? ask("coach", { record }) : send({ line: "undo" }));
  games.before.pop();
  games.records[games.open] = changed.record;
  accept(changed);
}

/** @param {number} number */
async function correct(number) {
  correction = { number, scene: (await send({ line: `back ${number}` })).scene };
  undecided = null;
  scrollTo(0, 0);
}

/** Shows what the browser keeps. */
async function reopen() {
  if (!games.record) games.draft ??= { setup: USUAL_SETUP, isNew: true };
  if (games.draft) showSetup(games.draft.setup);
  if (games.record) accept(await send({}));
}

/** @param {Setup} setup @param {boolean} isNew */
function beginDraft(setup, isNew) {
  games.draft = { setup, isNew };
  showSetup(setup);
  scrollTo(0, 0);
}

const draftHand = () => games.draft?.setup.hand.split(",").filter(Boolean) ?? [];

/** @param {string[]} hand */
function updateDraft(hand) {
  if (games.draft) games.draft.setup = chosenSetup(hand.join(","));
}

/** @param {string} tile */
function toggle(tile) {
  const hand = draftHand();
  if (hand.includes(tile)) return updateDraft(hand.filter((held) => held !== tile));
  if (hand.length >= handSize()) throw new Error("your hand is full; tap one of its tiles to put that back");
  updateDraft([...hand, tile]);
}

async function finishDraft() {
  const problem = fieldProblem(part("coach-form"));
  if (problem) throw new Error(problem);
  const setup = chosenSetup(draftHand().join(","));
  if (games.draft?.isNew) {
    /** @type {Change} */
    const begun = await ask("coach", { setup });
    games.add([begun.record]);
    accept(begun);
  } else await change({ setup });
  scrollTo(0, 0);
}

async function save() {
  /** @type {{path: string}} */
  const { path } = await ask("coach/save", { record: games.record });
  fill(part("coach-saved"), `Saved as ${path} in the server's folder.`);
}

/** The game that is left is saved first. @param {Setup} setup */
async function beginNew(setup) {
  if (scene?.moves.length) await save().catch((problem) => (warning = sentence(problem)));
  beginDraft(setup, true);
}

async function nextGame() {
  if (!scene) return;
  await beginNew(scene.next);
  if (scene.prompt && scene.next.to) warning = "That game was not counted, so check the scores.";
}

function drawDraft() {
  const [hand, size] = [draftHand(), handSize()];
  const missing = size - hand.length;
  const count = missing
    ? `${Math.abs(missing)} ${missing > 0 ? "more to go" : "too many"}.`
    : "That is your hand.";
  say(`Tap the ${size} tiles that you were dealt.`, warning || count, warning !== "");
  for (const key of keys) {
    key.className = "";
    key.ariaPressed = String(hand.includes(key.dataset.tile ?? ""));
  }
  const cancel = games.record !== undefined && offer("Cancel", () => (games.draft = null));
  const start = offer(games.draft?.isNew ? "Start" : "Done", finishDraft, {
    class: "primary",
    disabled: missing !== 0,
  });
  fill(part("coach-offers"), cancel, start);
}

/** @param {Scene} shown */
function offers({ boneyard, result, prompt, legal }) {
  const cancel = offer("Cancel", () => (correction = undecided = null));
  if (undecided) {
    const [high, low] = undecided.split("-");
    const against = (/** @type {string} */ move) =>
      offer(`Against the ${move[0]}`, () => enter(move), { class: "primary" });
    return [against(`${high}-${low}`), against(`${low}-${high}`), cancel];
  }
  const [label, move] = boneyard ? ["Drew a tile", "draw"] : ["Pass", "pass"];
  const other = offer(label, () => enter(move), {
    class: classes(legal.includes("pass") && "primary"),
    disabled: legal.includes("draw"),
  });
  if (correction) {
    const { number } = correction;
    const insert = offer(`Missed a ${move}`, () => change({ line: `insert ${number} ${move}` }));
    return [other, insert, offer("Remove", () => change({ line: `drop ${number}` })), cancel];
  }
  const back = offer("Undo", undo, { disabled: !games.before.length && !scene?.moves.length });
  return [back, result ? offer("Next game", nextGame, { class: !prompt && "primary" }) : other];
}

/** The heading and the remark above the tiles. @param {Scene} shown @returns {[string, string]} */
function words({ prompt, result, standing }) {
  if (undecided) return [`Which end did ${undecided} go against?`, ""];
  if (correction) return [`Correct move ${correction.number}`, prompt];
  if (result) return [result, showing ? `${showing}: which tiles are left?` : prompt || (standing ?? "")];
  const [best, ...others] = counsel?.moves.filter(({ move }) => move.includes("-")) ?? [];
  return [
    best ? `Play ${best.name}${others.length ? "" : ", your only move"}.` : prompt,
    counsel?.chance ?? "…",
  ];
}

function draw() {
  part("coach").dataset.stage = games.draft ? "setup" : "game";
  if (games.draft) return drawDraft();
  if (!scene) {
    say("", warning, true);
    return;
  }
  const shown = correction?.scene ?? scene;
  const [prompt, remark] = words(shown);
  say(prompt, warning || remark, warning !== "");
  drawTable(shown, (who) => inTurn(() => (showing = who)));
  for (const key of keys) {
    const tile = key.dataset.tile ?? "";
    const isLaid = shown.line.some((numbers) => tileOf(numbers.join("-")) === tile);
    const isOwn = shown.seats[0].tiles.includes(tile);
    key.className = classes(
      isLaid && "laid",
      isOwn && "own",
      !shown.plausible.includes(tile) && !showing && "idle",
    );
    key.ariaPressed = null;
  }
  fill(part("coach-offers"), ...offers(shown));
  drawHand(shown, correction ? null : counsel, (move) => inTurn(() => enter(move)));
  drawChances(scene, counsel);
  drawMoves(scene, correction?.number ?? null, (number) => inTurn(() => correct(number)));
  const numbers = games.records.map((_, place) =>
    html("option", {}, `${place + 1} of ${games.records.length}`),
  );
  fill(find("coach-games", HTMLSelectElement), ...numbers).selectedIndex = games.open;
  part("coach-games-box").hidden = numbers.length < 2;
}

/** Opens the games of a file in which only one hand is known. @param {Blob} file */
export function openCoached(file) {
  location.hash = "coach";
  inTurn(async () => {
    games.add(await ask("coach/open", file));
    await reopen();
  });
}

export const enterCoach = () => inTurn(reopen);

export function startCoach() {
  fill(part("coach-tiles"), ...keys);
  startSetupForm(() => inTurn(() => updateDraft(draftHand())));
  onClick("coach-new", () =>
    inTurn(() => beginNew({ ...(scene?.setup ?? USUAL_SETUP), hand: "", scores: [] })),
  );
  onClick("coach-change", () => inTurn(() => scene && beginDraft(scene.setup, false)));
  onClick("coach-save", () => inTurn(save));
  onClick("coach-download", () => download(new File([games.record ?? ""], "coached-game.jsonl")));
  const chooser = find("coach-file", HTMLInputElement);
  onClick("coach-open", () => chooser.click());
  chooser.addEventListener("change", async () => {
    const contents = await chooser.files?.[0]?.arrayBuffer();
    if (contents) openCoached(new Blob([contents]));
    chooser.value = "";
  });
  const list = find("coach-games", HTMLSelectElement);
  list.addEventListener("change", () => {
    games.turnTo(list.selectedIndex);
    inTurn(reopen);
  });
  // Another tab has entered something.
  addEventListener("storage", ({ key }) => {
    if (key !== STORE) return;
    inTurn(() => {
      games = CoachedGames.load();
      return part("coach").hidden || reopen();
    });
  });
}
