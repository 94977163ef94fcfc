// A question that must be answered before anything else.

import { button, find, write } from "./page.js";

/**
 * Resolves to the index of the answer, or to -1 if the player cancels.
 * @param {string} title
 * @param {string} detail
 * @param {string[]} answers
 * @param {Element[]} pictures
 * @returns {Promise<number>}
 */
export function choose(title, detail, answers, pictures = []) {
  // Each has a dialog of its own, so that no answer can go to another question.
  const dialog = find("dialog", HTMLDialogElement, document.importNode(find("#question-template", HTMLTemplateElement).content, true));
  write("h2", title, dialog);
  write("p", detail, dialog);
  find(".pictures", HTMLElement, dialog).append(...pictures);
  let chosen = -1;
  const buttons = answers.map((answer, index) => button(answer, () => (chosen = index)));
  buttons.at(-1)?.classList.add("primary");
  find("form", HTMLElement, dialog).append(...buttons);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(chosen);
  }));
}

/**
 * @param {string} title
 * @param {string} detail
 * @param {string} yes
 * @param {Element[]} [pictures]
 */
export async function confirm(title, detail, yes, pictures) {
  return (await choose(title, detail, [yes], pictures)) === 0;
}
