// Starts the views and switches between them.

import { enterAnalyse, leaveAnalyse, startAnalyse } from "./analyse.js";
import { enterCoach, startCoach } from "./coach.js";
import { find, part } from "./dom.js";
import { keepFocus } from "./focus.js";
import { enterOdds, startOdds } from "./odds.js";
import { openTable, startPlay } from "./play.js";
import { watchPresses } from "./presses.js";
import { refreshRuns, startRuns } from "./runs.js";
import { startSetup } from "./setup.js";

const VIEWS = ["play", "coach", "analyse", "odds", "runs"];

function route() {
  const current = VIEWS.find((view) => location.hash === `#${view}`) ?? "play";
  for (const view of VIEWS) {
    part(view).hidden = view !== current;
    part(`to-${view}`).ariaCurrent = view === current ? "page" : null;
  }
  scrollTo(0, 0);
  if (current === "analyse") enterAnalyse();
  else leaveAnalyse();
  if (current === "coach") enterCoach();
  if (current === "odds") enterOdds();
  if (current === "runs") refreshRuns();
}

const dark = find("dark-squares", HTMLInputElement);
dark.checked = localStorage.getItem("squares") === "dark";
dark.addEventListener("change", () => localStorage.setItem("squares", dark.checked ? "dark" : "white"));

watchPresses();
keepFocus();
startSetup();

startAnalyse(openTable);
startCoach();
startOdds();
startRuns();
startPlay();
addEventListener("hashchange", route);
route();
