// @ts-check
// Prints rapid-draughts' perft rate on one thread as JSON, in leaves per CPU second.
// Like parlour's perft, it counts the last ply's moves without playing them.

const { EnglishDraughtsEngineFactory } = require("rapid-draughts/english");

const DEPTH = 9;
const LEAVES = 3963680;

/**
 * @param {ReturnType<typeof EnglishDraughtsEngineFactory.setup>} engine
 * @param {number} depth
 * @returns {number}
 */
function perft(engine, depth) {
  if (depth === 1) return engine.moves.length;
  let leaves = 0;
  for (const move of engine.moves) {
    const next = engine.clone();
    next.move(move);
    leaves += perft(next, depth - 1);
  }
  return leaves;
}

perft(EnglishDraughtsEngineFactory.setup(), DEPTH - 2); // Warms up the compiler.
const before = process.cpuUsage();
const leaves = perft(EnglishDraughtsEngineFactory.setup(), DEPTH);
const { user, system } = process.cpuUsage(before);
if (leaves !== LEAVES) throw new Error(`perft ${DEPTH} is ${LEAVES}, not ${leaves}`);
console.log(JSON.stringify({ draughts_perft: leaves / ((user + system) / 1e6) }));
