// The Play view: sends actions to the table, lets agents move, and shows each snapshot in order.

import { openAnalysis } from "./analyse.js";
import { ask, sentence } from "./api.js";
import { classes, fill, find, html, onClick, paced, part, pause, reveal } from "./dom.js";
import { opinionTable } from "./opinions.js";
import { DominoesPlay } from "./play-dominoes.js";
import { DraughtsPlay } from "./play-draughts.js";

/** @import { Action, Reply, Snapshot, Setup } from "./types.js" */

const draughts = new DraughtsPlay(act);
const dominoes = new DominoesPlay(act);
let id = "";
/** @type {Snapshot | null} */
let shown = null;
/** Scenes are drawn one after another, since a capture takes time to show. */
let drawing = Promise.resolve();
/** Actions are sent one after another, since a touch must arrive before its move. */
let sending = Promise.resolve();
/** The table whose agent has been asked to move. */
let asked = "";

/** @param {unknown} problem */
const complain = (problem) => void fill(part("refusal"), sentence(problem));

/** @param {Action} action */
function act(action) {
  sending = sending.then(() => ask(`tables/${id}`, action).then(receive)).catch(complain);
}

/** @param {Reply} reply */
function receive(reply) {
  drawing = drawing
    .then(async () => {
      if (reply.id !== id) return;
      if (!shown || reply.scene.version >= shown.version) await draw(reply.scene);
      fill(part("refusal"), reply.refusal && sentence(reply.refusal));
      letAgentMove();
    })
    .catch(complain);
}

async function letAgentMove() {
  if (asked === id || shown?.players[shown.turn ?? -1]?.person !== false) return;
  const table = id;
  asked = table;
  try {
    // A reply that comes at once is hard to follow.
    await pause(paced(shown.board.kind === "dominoes" ? 750 : 350));
    receive(await ask(`tables/${table}/think`, {}));
  } catch (problem) {
    complain(problem);
  } finally {
    if (asked === table) asked = "";
  }
}

/** @param {Snapshot} snapshot */
function status({ players, turn, result }) {
  const player = players[turn ?? -1];
  if (!player) return result;
  if (!player.person) return `${player.name} is thinking…`;
  return player.name === "You" ? "Your move" : `${player.name} to move`;
}

/** @param {Snapshot} snapshot */
async function draw(snapshot) {
  const { board } = snapshot;
  const element = board.kind === "draughts" ? draughts.element : dominoes.element;
  if (!element.isConnected) fill(part("stage"), element);
  if (board.kind === "draughts") await draughts.show(snapshot, board, shown);
  else dominoes.show(snapshot, board);
  shown = snapshot;
  part("play").dataset.game = board.kind;
  part("play").dataset.version = `${id}/${snapshot.version}`;
  fill(part("status"), status(snapshot));
  const name =
    board.kind === "dominoes"
      ? "Dominoes"
      : snapshot.game.includes("household")
        ? "Household draughts"
        : "Draughts";
  fill(part("occasion"), `${name} · game ${snapshot.number} · ${snapshot.laws ? "under the laws" : "friendly"}`);
  drawLists(snapshot);
  drawButtons(snapshot);
  const evaluation = snapshot.hint ?? snapshot.reason;
  const why = find("why", HTMLDetailsElement);
  why.hidden = !evaluation;
  why.open ||= snapshot.hint !== null;
  if (evaluation) {
    const title = snapshot.hint ? `Hint: ${evaluation.best}` : `Why ${evaluation.best}?`;
    fill(why, html("summary", {}, title), opinionTable(evaluation));
  }
}

/** @param {Snapshot} snapshot */
function drawLists({ players, turn, notices, moves }) {
  const rows = players.map(({ name, role, side, score }, index) =>
    html(
      "li",
      { class: classes(index === turn && "turn") },
      html("i", { class: `chip side-${side}` }),
      html("b", {}, name),
      html("span", {}, role),
      html("output", { "aria-label": "Score" }, String(score).replace(/^0\.5|\.5/, "½")),
    ),
  );
  fill(part("players"), ...rows);
  const said = notices.map(({ law, text }) => html("li", {}, law && html("b", {}, `${law}. `), text));
  reveal(fill(part("notices"), ...said), said.at(-1) ?? null);
  const played = moves.map(({ player, text }) =>
    html(
      "li",
      { title: players[player]?.name },
      html("i", { class: `chip side-${players[player]?.side}` }),
      text,
    ),
  );
  reveal(fill(part("moves"), ...played), played.at(-1) ?? null);
}

/** @param {Snapshot} snapshot */
function drawButtons(snapshot) {
  const over = snapshot.turn === null;
  const isDominoes = snapshot.board.kind === "dominoes";
  const enable = (/** @type {string} */ name, /** @type {boolean} */ on) => {
    find(name, HTMLButtonElement).disabled = !on;
  };
  enable("undo", snapshot.can_undo);
  enable("hint", !over && snapshot.turn === snapshot.viewer && (isDominoes || !snapshot.laws));
  enable("resign", !over && snapshot.viewer !== null);
  enable("download", snapshot.can_download);
  enable("review", snapshot.can_download && (over || !snapshot.laws));
  fill(part("hint"), snapshot.warned ? "Ask, and lose" : "Hint");
  part("between").hidden = !over;
  part("next-shuffle").hidden = !isDominoes || !snapshot.laws;
  const begun = snapshot.moves.some(({ player }) => snapshot.players[player]?.person);
  part("consent-box").hidden = !isDominoes || !snapshot.laws || over || (begun && !snapshot.consent);
  find("consent", HTMLInputElement).checked = snapshot.consent;
}

/** @param {Reply} reply */
function sit(reply) {
  id = reply.id;
  sessionStorage.setItem("table", id);
  drawing = drawing.then(() => {
    shown = null;
  });
  receive(reply);
}

/** Sits down at a new table. @param {Setup | {saved: string}} setup */
export async function openTable(setup) {
  sit(await ask("saved" in setup ? "resume" : "tables", setup));
  location.hash = "play";
}

/** @returns {Promise<File>} */
async function record() {
  /** @type {{name: string, text: string}} */
  const { name, text } = await ask(`tables/${id}/record`);
  return new File([text], name);
}

async function download() {
  const file = await record();
  const href = URL.createObjectURL(file);
  html("a", { href, download: file.name }).click();
  URL.revokeObjectURL(href);
}

async function save() {
  /** @type {{name: string}} */
  const { name } = await ask(`tables/${id}/save`, {});
  const note = html("li", {}, `Saved as ${name}. Take it up again under New game.`);
  part("notices").append(note);
  reveal(part("notices"), note);
}

function next() {
  const seed = find("next-seed", HTMLInputElement);
  if (seed.value && seed.checkValidity()) act({ do: "shuffle", seed: Number(seed.value) });
  seed.value = "";
  act({ do: "next" });
}

/** Wires the controls, and goes back to this tab's table or starts a first game. */
export async function startPlay() {
  onClick("undo", () => act({ do: "undo" }));
  onClick("hint", () => act({ do: "hint" }));
  onClick("resign", () => confirm("Give up this game?") && act({ do: "resign" }));
  onClick("next", next);
  onClick("consent", () => act({ do: "consent", given: find("consent", HTMLInputElement).checked }));
  onClick("turn-round", () => draughts.turnRound());
  onClick("save", () => save().catch(complain));
  onClick("download", () => download().catch(complain));
  onClick("review", () => record().then(openAnalysis).catch(complain));
  part("typing").addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = find("typed", HTMLInputElement);
    act({ do: "move", move: typed.value });
    typed.value = "";
  });
  part("play").addEventListener("keydown", ({ key }) => {
    if (key === "Escape") (shown?.board.kind === "draughts" ? draughts : dominoes).cancel();
  });
  const earlier = sessionStorage.getItem("table");
  const fresh = () => ask("tables", { game: "draughts", players: [{}, { agent: "strong" }] });
  await (earlier ? ask(`tables/${earlier}`).catch(fresh) : fresh()).then(sit, complain);
}
