// The fields that choose the rules of dominoes, wherever the page asks for them.

import { html } from "./dom.js";

/** Each option with its label and its choices, of which the first is the game's default. @type {[string, string, Record<string, string>][]} */
const OPTIONS = [
  ["players", "Players", { 2: "2", 3: "3", 4: "4" }],
  ["hand", "Tiles each", { 7: "7", 5: "5" }],
  ["lead", "The lead", { draw: "any tile", double: "highest double" }],
  ["block", "Blocked when", { two: "two pass", all: "all pass" }],
  ["draw", "Who cannot go", { no: "passes", yes: "draws" }],
  ["score", "Played for", { win: "wins", points: "points", losers: "losers' pips", all: "all pips" }],
  ["partners", "Sides", { yes: "partners", no: "each alone" }],
  ["count", "A blocked game goes to", { player: "the lightest hand", team: "the lighter side" }],
];
/** What makes the partnership game of a game for four. */
const PARTNERSHIP = { block: "all", count: "team", score: "losers" };

export class RuleFields {
  element = html("div", { class: "fields" });
  /** @type {Map<string, HTMLSelectElement>} */
  #selects = new Map();
  /** The options of the partnership game, less those that the person has chosen. */
  #suggested = new Map(Object.entries(PARTNERSHIP));

  #forFewer;

  /** @param {Record<string, string>} [forFewer] What is offered to two or three in place of the book's options. */
  constructor(forFewer = {}) {
    this.#forFewer = forFewer;
    for (const [name, label, choices] of OPTIONS) {
      const options = Object.entries(choices).map(([value, text]) => html("option", { value }, text));
      // An object lists the keys that are numbers in rising order.
      const select = html("select", { name }, ...(name === "hand" ? options.reverse() : options));
      select.selectedIndex = 0;
      this.#selects.set(name, select);
      const isForFour = name === "partners" || name === "count";
      this.element.append(html("label", { class: isForFour && "wide" }, label, select));
      select.addEventListener("change", () => this.#suggest(name));
    }
    this.#adapt();
  }

  /** @param {string} name */
  value(name) {
    return this.#selects.get(name)?.value ?? "";
  }

  get hasPartners() {
    return this.value("players") === "4" && this.value("partners") === "yes";
  }

  /** The game's name, with its options. */
  get game() {
    const shown = [...this.#selects].filter(([, select]) => !select.parentElement?.hidden);
    return `dominoes:${shown.map(([name, { value }]) => `${name}=${value}`).join(",")}`;
  }

  set game(name) {
    const given = new URLSearchParams(name.split(":")[1]?.replaceAll(",", "&"));
    for (const [key, select] of this.#selects) {
      const value = given.get(key) ?? select.options[0]?.value ?? "";
      // A record may have a size of hand that is not offered.
      if (![...select.options].some((option) => option.value === value))
        select.append(html("option", {}, value));
      select.value = value;
    }
    this.#suggested = new Map(Object.entries(PARTNERSHIP));
    this.#adapt();
  }

  /** Offers the partnership game to four players, and the book's game to fewer. @param {string} changed */
  #suggest(changed) {
    this.#suggested.delete(changed);
    for (const [name, forFour] of changed === "players" ? this.#suggested : []) {
      const select = this.#selects.get(name);
      const forFewer = this.#forFewer[name] ?? select?.options[0]?.value ?? "";
      if (select) select.value = this.value("players") === "4" ? forFour : forFewer;
    }
    this.#adapt();
  }

  #adapt() {
    const show = (/** @type {string} */ name, /** @type {boolean} */ isShown) =>
      this.#selects.get(name)?.parentElement?.toggleAttribute("hidden", !isShown);
    show("partners", this.value("players") === "4");
    show("count", this.hasPartners);
  }
}
