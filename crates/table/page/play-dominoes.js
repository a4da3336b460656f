// Playing dominoes: the hands, the line, and laying a tile at an end.

import { button, classes, fill, follow, html, paced, pause } from "./dom.js";
import { focusFirst } from "./focus.js";
import { holdsBack } from "./presses.js";
import { drawLine, rack, tilePicture, undealt } from "./tiles.js";

/** @import { Action, DominoesBoard, End, Hand, Snapshot } from "./types.js" */

/** A tile that is dropped within so many tiles' lengths of an end was put there. */
const NEAR = 1.5;
/** Long enough to see each tile that is drawn. */
const DRAW_MS = 300;
/** There the cloth is low, so the line runs further before it bends. */
const SIDEWAYS = matchMedia("(orientation: landscape) and (max-height: 500px)");

export class DominoesPlay {
  #others = html("div", { class: "racks" });
  #cloth = html("div", { class: "cloth" });
  #hand = html("div", { class: "hand", role: "group", "aria-label": "Your hand", tabindex: -1 });
  #offers = html("div", { class: "offers", role: "group", "aria-label": "Choices", tabindex: -1 });
  #tiles = html("div", { class: "dominoes" }, this.#others, this.#cloth, this.#hand);
  element = html("div", { class: "table" }, this.#tiles, this.#offers);
  /** @type {{snapshot: Snapshot, board: DominoesBoard} | null} */
  #shown = null;
  /** A tile that waits for its end to be chosen. @type {string | null} */
  #held = null;
  #showing = false;
  #challenging = false;
  #width = 0;
  #act;

  /** @param {(action: Action) => Promise<void>} act */
  constructor(act) {
    this.#act = act;
    new ResizeObserver(() => {
      if (this.#cloth.clientWidth !== this.#width) requestAnimationFrame(() => this.#drawLine());
    }).observe(this.#cloth);
    this.#hand.addEventListener("keydown", ({ key, target }) => {
      if (!(target instanceof Element)) return;
      const isOnTile = target !== this.#hand;
      const left = isOnTile ? target.previousElementSibling : target.lastElementChild;
      const right = isOnTile ? target.nextElementSibling : target.firstElementChild;
      const next = { ArrowLeft: left, ArrowRight: right }[key];
      if (next instanceof HTMLElement) next.focus();
    });
  }

  /** @param {Snapshot} snapshot @param {DominoesBoard} board */
  show(snapshot, board) {
    this.#shown = { snapshot, board };
    this.#reset();
  }

  /** Puts down the tile in the hand. */
  cancel() {
    const held = this.#held;
    const focused = this.element.contains(document.activeElement);
    this.#reset();
    if (held && focused) focusFirst([`.hand [data-tile="${held}"]`]);
  }

  #reset() {
    this.#held = null;
    this.#showing = false;
    this.#challenging = false;
    this.#draw();
  }

  /** @param {string} tile */
  #pick(tile) {
    if (!this.#shown) return;
    const { snapshot, board } = this.#shown;
    const ways = board.legal.filter((lay) => lay.tile === tile);
    const mayBeWrong = snapshot.laws && !ways.length && board.line.length > 0;
    if (holdsBack(tile)) {
      if (ways.length && !this.#showing) this.#lift(tile);
    } else if (this.#showing) {
      this.#act({ do: "show", tile });
    } else if (ways.length > 1 || mayBeWrong) {
      this.#lift(tile);
    } else {
      this.#lay(tile, ways[0]?.end ?? "right");
    }
  }

  /** @param {string} tile */
  #lift(tile) {
    this.#held = tile;
    this.#draw();
    focusFirst();
  }

  /** The ends at which a tile may be laid. Under the laws that is either, even if it is wrong. @param {string} tile @returns {End[]} */
  #endsFor(tile) {
    if (this.#shown?.snapshot.laws && this.#shown.board.line.length) return ["left", "right"];
    const ways = this.#shown?.board.legal.filter((lay) => lay.tile === tile) ?? [];
    return ways.map(({ end }) => end).sort();
  }

  /** @param {string} tile @param {End} end */
  #lay(tile, end) {
    const lay = this.#shown?.board.legal.find((way) => way.tile === tile && way.end === end);
    this.#act({ do: "place", tile: lay?.text ?? tile, end });
  }

  /** Every draw is forced, so one press draws until a tile fits or none is left. */
  async #drawTiles() {
    let version;
    while (this.#shown?.board.must_draw && this.#shown.snapshot.version !== version) {
      version = this.#shown.snapshot.version;
      await this.#act({ do: "move", move: "draw" });
      await pause(paced(DRAW_MS));
    }
  }

  /** Lays a dragged tile at the end where it was put. Elsewhere on the cloth, a drop is as a click. @param {string} tile @param {PointerEvent} event */
  #drop(tile, { clientX, clientY }) {
    const cloth = this.#cloth.getBoundingClientRect();
    if (clientY < cloth.top || clientY > cloth.bottom || clientX < cloth.left || clientX > cloth.right)
      return;
    const distance = (/** @type {End} */ end) => {
      const box = this.#cloth.querySelector(`[data-end=${end}]`)?.getBoundingClientRect();
      if (!box) return Infinity;
      const pixels = Math.hypot(box.x + box.width / 2 - clientX, box.y + box.height / 2 - clientY);
      return pixels / Math.max(box.width, box.height);
    };
    const end = distance("left") < distance("right") ? "left" : "right";
    if (distance(end) < NEAR) this.#lay(tile, end);
    else this.#pick(tile);
  }

  #drawLine() {
    if (!this.#shown) return;
    this.#width = this.#cloth.clientWidth;
    const line = drawLine(this.#shown.board, this.#width * (SIDEWAYS.matches ? 1.6 : 1));
    const held = this.#held;
    for (const end of held ? this.#endsFor(held) : []) {
      const place = line.querySelector(`[data-end=${end}]`);
      place?.classList.add("open");
      place?.addEventListener("click", () => held && !holdsBack(end) && this.#lay(held, end));
    }
    fill(this.#cloth, line);
  }

  #draw() {
    if (!this.#shown) return;
    const { snapshot, board } = this.#shown;
    const own = snapshot.players[snapshot.viewer ?? -1];
    const turnsAfter = (/** @type {number} */ seat) => (seat + 4 - (own?.seat ?? 0)) % 4;
    const racks = snapshot.players
      .map((player, index) => ({ player, index, hand: board.hands[player.seat] }))
      .filter(({ player }) => player !== own)
      .sort((a, b) => turnsAfter(a.player.seat) - turnsAfter(b.player.seat))
      .map(({ player, index, hand }) => {
        const caption = html("figcaption", {}, player.side === own?.side && "Partner: ", player.name);
        return html(
          "figure",
          { class: classes(index === snapshot.turn && "turn") },
          caption,
          hand ? rack(hand) : null,
        );
      });
    fill(this.#others, ...racks, undealt(board));
    this.#drawLine();
    const hand = board.hands[own?.seat ?? -1];

    fill(this.#hand, ...(hand?.tiles.map((tile) => this.#tileButton(tile, hand, snapshot, board)) ?? []));

    fill(this.#offers, ...this.#offered(snapshot, board));
  }

  /** @param {string} tile @param {Hand} hand @param {Snapshot} snapshot @param {DominoesBoard} board */
  #tileButton(tile, hand, snapshot, board) {
    const ways = board.legal.filter((lay) => lay.tile === tile);
    const marks = classes(
      tile === this.#held && "held",
      tile === board.drawn && "drawn",
      hand.face_up.includes(tile) && "face-up",
      !snapshot.laws && snapshot.turn === snapshot.viewer && !ways.length && "idle",
      ways.some((lay) => lay.text === snapshot.hint?.best) && "hint",
    );
    const element = button("", () => this.#pick(tile), { class: marks, "data-tile": tile, "data-key": tile });
    element.addEventListener("pointerdown", (press) => {
      if (press.button === 0) follow(element, press, { drop: (event) => this.#drop(tile, event) });
    });
    return fill(element, tilePicture(tile));
  }

  /** @param {Snapshot} snapshot @param {DominoesBoard} board */
  #offered(snapshot, board) {
    const held = this.#held;
    if (held) {
      const at = (/** @type {End} */ end) => {
        const number = end === "left" ? board.line[0]?.[0] : board.line.at(-1)?.[1];
        const label = number === undefined ? "As the lead" : `Against the ${number}`;
        return button(label, () => this.#lay(held, end), { class: "primary" });
      };
      return [
        html("span", {}, `Lay ${held}`),
        ...this.#endsFor(held).map(at),
        button("Not yet", () => this.cancel()),
      ];
    }
    if (this.#challenging) {
      const challengers = snapshot.players.map(({ name }, player) =>
        button(name, () => this.#act({ do: "challenge", player }), { class: "primary" }),
      );
      return [html("span", {}, "Who challenges?"), ...challengers, button("Nobody", () => this.cancel())];
    }
    const challenge = () => {
      // Of two players, it can only be the one who did not lay the tile.
      if (snapshot.players.length === 2) return this.#act({ do: "challenge" });
      this.#challenging = true;
      this.#draw();
    };
    const toggle = () => {
      this.#showing = !this.#showing;
      this.#draw();
    };
    const mover = snapshot.players[snapshot.turn ?? -1]?.name;
    const people = snapshot.players.every((player) => player.person);
    const inPlay = snapshot.laws && snapshot.turn !== null && snapshot.viewer !== null;
    const buttons = [
      snapshot.curtain &&
        button(`Show the hand of ${mover}`, () => this.#act({ do: "look" }), { class: "primary" }),
      board.must_pass &&
        button("Can't go", () => this.#act({ do: "move", move: "pass" }), { class: "primary" }),
      board.must_draw && button("Draw until a tile fits", () => this.#drawTiles(), { class: "primary" }),
      inPlay &&
        button("Expose a tile", toggle, { "aria-pressed": String(this.#showing), "data-key": "expose" }),
      // Where an agent sits, it challenges first.
      snapshot.laws && people && board.line.length > 1 && button("Challenge", challenge, { class: "apart" }),
    ];
    const caption = snapshot.curtain
      ? `Pass the screen to ${mover}.`
      : this.#showing && "Pick the tile to show.";
    return buttons.some(Boolean) ? [html("span", {}, caption), ...buttons] : [];
  }
}
