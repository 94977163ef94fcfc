// The board's title and rule, and clearing or deleting it.

import { call } from "../net/http.js";
import { closeDialog, openDialog } from "../ui/controls.js";
import { count, find, onClick, onSubmit, write } from "../ui/page.js";
import { confirm } from "../ui/question.js";
import { complain } from "../ui/status.js";

const DIALOG = "#board-settings";

/** @param {Parts["session"]} session */
export function bindBoardSettings(session) {
  const [title, rule] = [find("#new-title", HTMLInputElement), find("#new-rule", HTMLInputElement)];
  let shown = { title: "", rule: "" };
  onClick("#open-settings", () => {
    shown = { title: session.title, rule: session.settings?.rule ?? "" };
    [title.value, rule.value] = [shown.title, shown.rule];
    openDialog(DIALOG);
  });
  onSubmit("#change-board", async () => {
    write(`${DIALOG} .problem`, "");
    // What was not changed here may have been changed by someone else meanwhile.
    const changes = { ...(title.value !== shown.title && { title: title.value }), ...(rule.value !== shown.rule && { rule: rule.value }) };
    if (Object.keys(changes).length === 0 || (await session.askCarefully({ type: "configure", ...changes }))) closeDialog(DIALOG);
  });
  onClick("#clear", async () => (await session.askCarefully({ type: "clear" })) && closeDialog(DIALOG));
  onClick("#delete", () => deleteBoard(session).catch(complain));
}

/** @param {Parts["session"]} session */
async function deleteBoard(session) {
  const { deleted_days: days } = await call(new URL("../healthz", location.href), null);
  const fate = days ? `For ${count(days, "day")} you can bring it back, from the list of boards.` : "This server keeps nothing, so it goes for good.";
  if (!(await confirm(`Delete “${session.title}”?`, `Its players are disconnected. ${fate}`, "Delete"))) return;
  await session.request("", { method: "DELETE" });
  location.assign("..");
}
