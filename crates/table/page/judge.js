// Turns an agent's opinions of a game's positions into a curve and a list of blunders.

/** @import { Analysis, Evaluation } from "./types.js" */

/** A move that gives away this much, on the scale from -1 to +1, is a blunder. */
const BLUNDER = 0.3;
/** It must also look this much worse than the best move, or noise between two searches would be blamed. */
const DOUBT = 0.1;

/** @param {Evaluation | undefined} evaluation @param {string | null | undefined} move */
const worth = (evaluation, move) => evaluation?.moves.find((opinion) => opinion.move === move)?.value ?? null;

/**
 * The value of the position at `ply` for the side that moved first, if it is known.
 * @param {Analysis} study @param {Evaluation[]} evaluations @param {number} ply
 */
export function firstSideValue({ frames, sides, final_value }, evaluations, ply) {
  const seat = frames[ply]?.seat;
  if (seat === null) return final_value;
  const value = worth(evaluations[ply], evaluations[ply]?.best);
  if (seat === undefined || value === null) return null;
  if (seat % sides === 0) return value;
  // Among three sides, what one loses is not another's gain.
  return sides === 2 ? -value : null;
}

/**
 * The mover's value with the best move and with the one played at `ply`, if that was a blunder.
 * @param {Analysis} study @param {Evaluation[]} evaluations @param {number} ply
 */
export function blunder(study, evaluations, ply) {
  const [frame, evaluation] = [study.frames[ply], evaluations[ply]];
  const best = worth(evaluation, evaluation?.best);
  if (!frame?.played || best === null || frame.played === evaluation?.best) return null;
  const expected = worth(evaluation, frame.played);
  if (expected !== null && best - expected < DOUBT) return null;
  // A search spends little on a bad move, so the search of the next position measures it better. Not so in
  // dominoes, where the next seat knows other tiles.
  const next = firstSideValue(study, evaluations, ply + 1);
  const after = frame.board.kind === "dominoes" ? expected : next !== null && frame.seat !== 0 ? -next : next;
  return after !== null && best - after >= BLUNDER ? { best, after } : null;
}
