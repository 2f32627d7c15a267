// Makes the page show the state. What is already right is left alone, so no click or focus is lost.

import { isOverride, matchingLines, scoreOf } from "./edits.js";
import { conflict, hasEditsAhead, isLeavingQuestion, isSameQuestion, isStalled, isUnsaved, mayEscape, shownMark, state } from "./state.js";

export const $ = (id) => document.getElementById(id);
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const isTyping = () => document.activeElement.matches("textarea, input:not([type=checkbox])");

export const figure = (value) => (typeof value === "number" ? String(Number(value.toFixed(4))) : (value ?? ""));
const optionFor = (question) => [...$("question").options].find((o) => `${JSON.parse(o.value)}` === `${question}`);

function write(element, text) {
  if (element.textContent === text) return;
  element.textContent = text;
  if (element.matches(".line")) element.title = text; // it may be cut short
}

export function selectQuestion(question) {
  const option = optionFor(question);
  if (option && !option.selected) option.selected = true;
  return Boolean(option);
}

/** Another question that has unmarked answers, and how many. */
export const waitingElsewhere = () =>
  state.view?.waitingByQuestion.find(([key]) => `${key}` !== `${state.view.question}` && optionFor(key));

export function draw() {
  const main = document.querySelector("main");
  main.ariaBusy = String(state.busy);
  main.classList.toggle("moving", state.moves.length > 0 && !conflict());
  drawMessages();
  if (!state.view) return;
  main.classList.toggle("other-question", isLeavingQuestion());
  drawHeader(state.view);
  drawAnswer(state.view);
  drawMark(shownMark(), state.view);
}

function status() {
  if (state.typed) return "Enter saves the score";
  if (isUnsaved() || hasEditsAhead()) {
    const stuck = state.failure || isStalled() || state.draft.refusal || conflict();
    return stuck ? "Not saved" : "Saving…";
  }
  if (conflict()) return "Out of date";
  if (state.moves.length) return "";
  if (state.draft.edits) return "Saved";
  if (state.view.waitingByQuestion.length) return "";
  return state.view.isAllMarked ? "All marked" : "Yours are marked";
}

const hasOnlyPart = (view) => view.toMark < view.total;

function progress(view) {
  const counts = `${view.toMark - view.waiting} of ${view.toMark} ${view.written ? "marked" : "scored"}`;
  if (view.hasShare) return `Your share: ${counts}`;
  return hasOnlyPart(view) ? `You have no share. ${view.waiting} free to mark` : counts;
}

function drawHeader(view) {
  write($("progress"), progress(view));
  $("done").style.width = `${100 - (100 * view.waiting) / (view.toMark || 1)}%`;
  write($("status"), status());
  $("status").classList.toggle("unsaved", /^(Not|Out)/.test(status()));
  $("names").ariaPressed = String(state.names);
  const waiting = new Map(view.waitingByQuestion.map(([key, count]) => [optionFor(key), count]));
  for (const option of $("question").options) {
    write(option, option.dataset.title + (waiting.has(option) ? ` (${waiting.get(option)} to mark)` : ""));
  }
  if (!state.moves.length) selectQuestion(view.question);
}

const drawn = {};

function drawAnswer(view) {
  const isNew = drawn.place !== view.place;
  const version = view.place + view.version[0];
  for (const [id, html] of Object.entries({ ...view.panes, files: view.files })) {
    if (drawn[id] === html) continue;
    if (id === "items" && $(id).matches(":active")) continue; // or the click under way would be lost
    // An earlier mark that is used again stays in view, or what is below it would move.
    if (id === "earlier" && !html.trim() && drawn.version === version) continue;
    const sections = isNew ? [] : [...$(id).querySelectorAll("details")];
    const focused = $(id).contains(document.activeElement) && document.activeElement;
    $(id).innerHTML = html.trim();
    drawn[id] = html;
    for (const old of sections) $(old.id)?.toggleAttribute("open", old.open);
    if (focused) ($(focused.id) ?? $("position")).focus({ preventScroll: true });
  }
  if (isNew) scrollTo(0, 0);
  Object.assign(drawn, { place: view.place, version });
  write($("position"), `Answer ${view.position} of ${view.total}`);
  write($("student"), view.found ? `Found ${view.found}` : (view.student ?? "Name hidden"));
  $("own").hidden = !view.panes.workings.trim();
}

function drawMark(mark, view) {
  write($("mark-title"), isStalled() ? "Next mark" : "Mark");
  $("edit").hidden = !view.written;
  write($("unmark"), isOverride(view) ? "Keep automatic score" : "Clear");
  write($("comment-label"), isOverride(view) ? "Reason, shown to the student" : "Comment");
  const seen = state.typed?.seen;
  write($("points"), figure((seen && isSameQuestion(seen, view) ? seen : view).points));
  for (const box of $("items").querySelectorAll("input")) {
    box.checked = mark.items.includes(Number(box.value));
  }
  const score = figure(scoreOf(mark, view));
  if ($("score").value !== score && !state.typed) {
    $("score").value = score;
    if (document.activeElement === $("score")) $("score").select();
  }
  if ($("comment").value !== mark.comment) {
    $("comment").value = mark.comment;
    $("comment").scrollTop = $("comment").scrollHeight;
  }
  const waits = view.automatic === null || view.held || (view.mark.reopened && mark.reopened);
  $("score").placeholder = waits ? "–" : figure(view.automatic);
  const basis = [
    view.automatic !== null && !view.held && `automatic: ${figure(view.automatic)}`,
    waits && !score.trim() && "not marked yet",
    view.mark.marker && !conflict() && score === figure(scoreOf(view.mark, view)) && `by ${view.mark.marker}`,
    mark.extra_credit && `extra credit: ${figure(mark.extra_credit)}`,
  ];
  write($("basis"), basis.filter(Boolean).join(", "));
  drawReusable(mark, view);
}

function drawReusable(mark, view) {
  const lines = matchingLines($("filter").value, view).slice(0, 5);
  if (drawn.comments !== lines.join("\n")) {
    drawn.comments = lines.join("\n");
    $("comments").replaceChildren(...lines.map((line) => make("button", { textContent: line, title: line })));
  }
  const used = mark.comment.split("\n").map((line) => line.trim());
  for (const button of $("comments").children) button.ariaPressed = String(used.includes(button.title));
  write($("no-comments"), lines.length ? "" : view.comments.length ? "None matches." : "None has been written yet.");
}

function drawMessages() {
  const { view, draft, moves, failure, notice } = state;
  const refusal = isUnsaved() && draft.refusal;
  const problem = failure || refusal || moves[0]?.refusal || notice;
  write($("refusal"), problem ? (isUnsaved() && (failure || refusal) ? "Not saved. " : "") + problem : "");
  $("problem").hidden = !problem;
  $("undo").hidden = !refusal;
  $("stalled").hidden = !isStalled() || !view;
  if (!view) return;
  const wasRefused = Boolean(moves[0]?.refusal);
  write($("pending"), wasRefused ? "No answer has opened, so keys mark nothing." : "The next answer has not opened yet. What you enter now is kept for it.");
  write($("staying"), wasRefused ? "Back to this answer" : "Discard that and stay here");
  $("stay").querySelector("kbd").hidden = !mayEscape();
  write($("owner"), `This answer is in ${view.owner}’s share.`);
  $("owner").hidden = !view.owner;
  $("shared").hidden = !view.shared;
  $("too-high").hidden = !(typeof draft.mark.score === "number" && scoreOf(draft.mark, view) > view.points);
  const [question, count] = waitingElsewhere() ?? [];
  // Not straight after a tick, when it could come up under the pointer.
  $("finished").hidden = view.waiting > 0 || !question || isOverride(view) || draft.edits > 0 || moves.length > 0;
  const done = hasOnlyPart(view) ? "None is left for you here." : "This question is done.";
  if (question) write($("elsewhere"), `${done} “${optionFor(question).dataset.title}” has ${count} to mark.`);
  const appears = conflict() && $("conflict").hidden;
  $("conflict").hidden = !conflict();
  write($("conflict-title"), conflict());
  write($("theirs"), describe(view.mark, view, view.mark.marker));
  write($("mine"), describe(draft.mark, view));
  if (appears && !isTyping()) $("conflict-title").focus({ preventScroll: true });
}

function describe(mark, view, marker = "") {
  const score = figure(scoreOf(mark, view));
  const ticks = view.rubric.filter((item) => mark.items.includes(item.id)).map((item) => `✓ ${item.text}`);
  const given = score ? `Score: ${score}${marker && `, by ${marker}`}` : "No score";
  return [given, mark.comment && `“${mark.comment}”`, ...ticks].filter(Boolean).join("\n");
}
