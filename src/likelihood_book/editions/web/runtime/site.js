/** What the pages need beyond HTML and CSS. It runs before the page's body is read. */
import { arriveQuickly } from "./arrival.js";
import { spareInputMethods } from "./composing.js";
import { replayEarlyMoves } from "./early.js";
import { connectLanguageSwitch } from "./language.js";
import { connectMenu } from "./menu.js";
import { followSignpost } from "./moved.js";
import { connectNotebookLinks } from "./notebooks.js";
import { keepPlace } from "./place.js";
import { connectReportLink } from "./report.js";
import { watchScrollers } from "./scrollers.js";
import { connectThemeButton, followTheme } from "./theme.js";

followTheme();
arriveQuickly();
spareInputMethods();
document.addEventListener("DOMContentLoaded", () => {
  followSignpost();
  connectThemeButton();
  connectMenu();
  connectReportLink();
  connectLanguageSwitch();
  connectNotebookLinks();
  keepPlace();
  watchScrollers();
  replayEarlyMoves();
});
