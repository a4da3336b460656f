"""All Fives, the draw game of dominoes in which a player scores whenever the open ends add up to a multiple of five.

docs/tutorials/all-fives.md states the rules, and trains, compares and studies players.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import Any, NamedTuple

import parlour

Tile = tuple[int, int]
"""Its two numbers, the higher first."""
End = tuple[int, bool]
"""An open number, and whether it is that of a double."""

NUMBERS = range(7)
TILES = [(high, low) for high in NUMBERS for low in range(high + 1)]
# The move `a-b` lays a tile with `a` against the line. If both ends show `a`, `a-b*` chooses the one that is a double.
LAYS = {f"{a}-{b}{mark}": (a, b, bool(mark)) for mark in ("", "*") for a in NUMBERS for b in NUMBERS}
# The groups of the net's inputs, with their sizes.
GROUPS = {"hand": 28, "laid": 28, "ends": 28, "lacks": 14, "held": 22, "boneyard": 27, "lead": 40, "scores": 2 * 98}
FIRST = {group: sum(list(GROUPS.values())[:place]) for place, group in enumerate(GROUPS)}
TILE_PLACES = {tile: place for place, tile in enumerate(TILES)}
LAY_PLACES = {move: place for place, move in enumerate(LAYS)}


class Table(NamedTuple):
    """What both players see."""

    seat: int = 0
    ends: tuple[End, ...] = ()
    laid: tuple[Tile, ...] = ()
    scores: tuple[int, ...] = (0, 0)
    lacks: tuple[frozenset[int], ...] = (frozenset(), frozenset())
    """For each seat, the numbers that it has shown not to hold since it last drew."""
    passes: int = 0


class State(NamedTuple):
    table: Table
    hands: tuple[tuple[Tile, ...], ...]
    boneyard: tuple[Tile, ...]


class View(NamedTuple):
    table: Table
    hand: tuple[Tile, ...]
    held: int
    """The number of the other player's tiles."""


def replaced(pair: tuple[Any, ...], seat: int, value: object) -> tuple[Any, ...]:
    return (value, pair[1]) if seat == 0 else (pair[0], value)


def lays(hand: tuple[Tile, ...], ends: tuple[End, ...]) -> Iterator[str]:
    """The moves that lay a tile of `hand`."""
    if not ends:
        yield from (f"{high}-{low}" for high, low in hand)
        return
    (left, left_double), (right, right_double) = ends
    for high, low in hand:
        for a, b in {(high, low), (low, high)}:
            if a in (left, right):
                yield f"{a}-{b}"
                if left == right and left_double != right_double:
                    yield f"{a}-{b}*"


def ends_after(ends: tuple[End, ...], move: str) -> tuple[End, ...]:
    a, b, on_double = LAYS[move]
    if not ends:
        return tuple(sorted([(a, a == b), (b, a == b)]))
    # The ends are sorted, so of two with the same number the double is the second.
    kept = ends[0] if on_double or ends[0][0] != a else ends[1]
    return tuple(sorted([kept, (b, a == b)]))


class AllFives(parlour.Game):
    """For two players, who are dealt `hand` tiles each. With another `multiple` it is All Threes, for example."""

    actions = (*LAYS, "draw", "pass")
    inputs = sum(GROUPS.values())
    scale = 50

    def __init__(self, hand: int = 7, multiple: int = 5) -> None:
        if not (1 <= hand <= 14 and multiple >= 1):
            raise ValueError("`hand` must be from 1 to 14, and `multiple` at least 1")
        self.hand, self.multiple = hand, multiple

    def start(self, rng: random.Random) -> State:
        tiles, size = tuple(rng.sample(TILES, len(TILES))), self.hand
        return State(Table(), (tiles[:size], tiles[size : 2 * size]), tiles[2 * size :])

    def to_move(self, state: State) -> int:
        return state.table.seat

    def moves(self, state: State) -> list[str]:
        return list(lays(state.hands[state.table.seat], state.table.ends)) or ["draw" if state.boneyard else "pass"]

    def points(self, ends: tuple[End, ...]) -> int:
        """What a player scores for leaving these ends. A double at an end counts both its halves."""
        is_lone_double = ends[0][1] and ends[0] == ends[1]
        count = sum(number * (2 if is_double and not is_lone_double else 1) for number, is_double in ends)
        return 0 if count % self.multiple else count

    def play(self, state: State, move: str) -> State:
        table, hands, boneyard = state
        seat, hand = table.seat, hands[table.seat]
        if move in LAYS:
            tile, ends = (max(LAYS[move][:2]), min(LAYS[move][:2])), ends_after(table.ends, move)
            scores = replaced(table.scores, seat, table.scores[seat] + self.points(ends))
            table = Table(1 - seat, ends, (*table.laid, tile), scores, table.lacks)
            return State(table, replaced(hands, seat, tuple(other for other in hand if other != tile)), boneyard)
        numbers = frozenset(number for number, _ in table.ends)
        if move == "pass":
            lacks = replaced(table.lacks, seat, table.lacks[seat] | numbers)
            return state._replace(table=table._replace(seat=1 - seat, lacks=lacks, passes=table.passes + 1))
        # The player draws until a tile fits, and then moves again. Any tile that it keeps lacks the open numbers.
        drawn = next((place + 1 for place, tile in enumerate(boneyard) if numbers & {*tile}), len(boneyard))
        table = table._replace(lacks=replaced(table.lacks, seat, numbers))
        return State(table, replaced(hands, seat, hand + boneyard[:drawn]), boneyard[drawn:])

    def payoffs(self, state: State) -> list[int] | None:
        if all(state.hands) and state.table.passes < 2:
            return None
        first, second = (sum(map(sum, hand)) for hand in state.hands)
        bonus = (abs(second - first) + self.multiple // 2) // self.multiple * self.multiple
        lead = state.table.scores[0] - state.table.scores[1] + (bonus if first < second else -bonus)
        return [lead, -lead]

    def view(self, state: State, seat: int) -> View:
        return View(state.table, state.hands[seat], len(state.hands[1 - seat]))

    def sample(self, view: View, rng: random.Random) -> State:
        table, seat = view.table, view.table.seat
        unseen = [tile for tile in TILES if tile not in view.hand and tile not in table.laid]
        other = tuple(rng.sample([tile for tile in unseen if table.lacks[1 - seat].isdisjoint(tile)], view.held))
        rest = [tile for tile in unseen if tile not in other]
        return State(table, replaced((other, other), seat, view.hand), tuple(rng.sample(rest, len(rest))))

    def encode(self, view: View) -> Iterator[int]:
        table, seat = view.table, view.table.seat
        lead = (table.scores[seat] - table.scores[1 - seat]) // self.multiple
        yield from (FIRST["hand"] + TILE_PLACES[tile] for tile in view.hand)
        yield from (FIRST["laid"] + TILE_PLACES[tile] for tile in table.laid)
        yield from (FIRST["ends"] + 14 * side + 2 * end[0] + end[1] for side, end in enumerate(table.ends))
        yield from (FIRST["lacks"] + 7 * (who != seat) + number for who in (0, 1) for number in table.lacks[who])
        yield FIRST["held"] + min(view.held, 21)
        yield FIRST["boneyard"] + len(TILES) - len(view.hand) - view.held - len(table.laid)
        # With an input for each step up to the lead, the net need not learn each lead by itself.
        yield from (FIRST["lead"] + 20 * (lead < 0) + step for step in range(min(abs(lead), 20)))
        # A net learns fastest when it is told what each move does.
        for move in lays(view.hand, table.ends):
            if points := self.points(ends_after(table.ends, move)):
                yield FIRST["scores"] + 2 * LAY_PLACES[move] + (points >= 15)


def greedy(request: dict[str, Any]) -> str:
    """An agent that takes the most points at once, and otherwise lays its heaviest tile."""
    ends = tuple((number, is_double) for number, is_double in request["view"]["table"]["ends"])

    def merit(move: str) -> tuple[int, int]:
        return (AllFives().points(ends_after(ends, move)), sum(LAYS[move][:2])) if move in LAYS else (0, 0)

    return str(max(request["legal"], key=merit))
