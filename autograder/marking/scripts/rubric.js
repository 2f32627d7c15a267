// The dialog in which a question's rubric is edited.

import { $, figure, make } from "./draw.js";
import { changeRubric, isLeavingQuestion, state } from "./state.js";

let shown; // the view that the dialog was filled from

export function openEditor() {
  if (!state.view?.written || isLeavingQuestion()) return;
  $("rubric").reset();
  fill("");
  $("editor").showModal();
  $("editor").querySelector("input").select();
}

function fill(message) {
  shown = { ...state.view };
  const rows = shown.rubric.map((item) => {
    const row = make("label", { className: "split" });
    const points = { className: "points", inputMode: "decimal", name: item.id, defaultValue: figure(item.points) };
    row.append(make("span", { textContent: item.text }), make("input", points));
    return row;
  });
  $("editor-items").replaceChildren(...rows);
  refuse(message);
}

function refuse(message) {
  Object.assign($("editor-refusal"), { textContent: message, hidden: !message });
}

let isSending = false;

$("rubric").onsubmit = async (event) => {
  event.preventDefault();
  if (isSending) return;
  const changed = [...$("editor-items").querySelectorAll("input")].filter((box) => box.value !== box.defaultValue);
  const points = changed.map((box) => [box.name, box.value]);
  const added = [[$("new-text").value, $("new-points").value]].filter((item) => item.join("").trim());
  isSending = true;
  const reply = await changeRubric({ version: shown.rubricVersion, points, added });
  isSending = false;
  if (reply.refusal) refuse(reply.refusal);
  else if (reply.conflict) fill("The rubric changed while you had it open. This is how it stands now.");
  else $("editor").close();
};

// Once it is sent, a change cannot be cancelled.
$("editor").addEventListener("cancel", (event) => isSending && event.preventDefault());
$("cancel").onclick = () => isSending || $("editor").close();
