// Connects keys, clicks and typing to the state, and starts the page.

import { $, draw, isTyping, selectQuestion, waitingElsewhere } from "./draw.js";
import * as edits from "./edits.js";
import { openEditor } from "./rubric.js";
import * as page from "./state.js";

const { state, edit } = page;
const CHECK_EVERY_MS = 3000;

function go(request) {
  $("filter").value = "";
  page.go({ question: JSON.parse($("question").value), ...request });
}

function enterBox(id) {
  edit(edits.nothing); // so that a move under way waits for what is about to be typed
  $(id).focus();
}

function leaveBox() {
  $("filter").value = "";
  $(page.conflict() ? "conflict-title" : "position").focus({ preventScroll: true });
  draw();
}

const KEYS = {
  n: () => go({ move: "waiting" }),
  j: () => go({ move: "next" }),
  k: () => go({ move: "previous" }),
  arrowright: () => KEYS.j(),
  arrowleft: () => KEYS.k(),
  g: () => selectQuestion(waitingElsewhere()?.[0]) && KEYS.n(),
  a: () => edit(edits.accepted),
  f: () => edit(edits.fullMarks),
  u: () => edit(edits.cleared),
  o: () => edit(edits.earlierMark),
  s: () => (enterBox("score"), $("score").select()),
  c: () => enterBox("comment"),
  r: () => enterBox("filter"),
  q: () => $("question").focus(),
  "/": () => $("search").focus(),
  e: openEditor,
  i: () => ((state.names = !state.names), page.check()),
  escape: () => page.mayEscape() && page.stay(),
  "?": () => $("keys").showModal(),
};
for (let digit = 0; digit < 10; digit++) KEYS[digit] = () => edit(edits.digit(digit));

/** Whether a reason comes next. It does not depend on a reply, or its letters could act as keys. */
function needsReason() {
  const move = state.moves.at(-1);
  const isHoldInTurn = move ? move.request.move === "waiting" : state.view?.held && !state.view.found;
  return "tested" in $("question").selectedOptions[0].dataset && !isHoldInTurn;
}

function stepQuestion(step) {
  const option = $("question").options[$("question").selectedIndex + step];
  if (!option) return;
  option.selected = true;
  go({ move: "stay" });
}

// The question list takes these keys and no others, so it cannot swallow what is meant for the page.
const IN_LIST = { ArrowUp: () => stepQuestion(-1), ArrowDown: () => stepQuestion(1), Enter: leaveBox, Escape: leaveBox };

// What Enter does in each box, given its text, after leaving it.
const ON_ENTER = {
  score: (text) => text && needsReason() && KEYS.c(),
  filter: (text) => edit(edits.firstMatch(text)),
  search: (text) => text.trim() && go({ search: text }),
};

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (document.querySelector("dialog[open]") || event.isComposing) return;
  if (isTyping()) {
    const done = key === "Escape" || (key === "Enter" && (target !== $("comment") || event.ctrlKey));
    if (!done) return;
    event.preventDefault();
    const text = target.value;
    $("search").value = "";
    leaveBox();
    if (key === "Enter") ON_ENTER[target.id]?.(text);
  } else if (!event.ctrlKey && !event.metaKey && !event.altKey) {
    const name = key.toLowerCase();
    if (target === $("question")) {
      if (Object.hasOwn(IN_LIST, key)) return event.preventDefault(), IN_LIST[key]();
      if (/^(\S|arrow.*)$/.test(name)) event.preventDefault(), leaveBox();
    }
    const scrolls = name.startsWith("arrow") && target.matches(".formula, .outputs *");
    if (!Object.hasOwn(KEYS, name) || scrolls) return;
    event.preventDefault();
    // A key that is held down may move on, but must not flicker a mark.
    if (!event.repeat || (/^(j|k|arrow.*)$/.test(name) && !state.moves.length)) KEYS[name]();
  }
});

document.addEventListener("click", ({ target }) => KEYS[target.closest("[data-key]")?.dataset.key]?.());

$("comment").oninput = ({ target }) => page.typeComment(target.value);
$("score").oninput = ({ target }) => page.typeScore(target.value);
$("comment").onblur = page.saveNow;
$("score").onblur = () => document.activeElement === $("score") || page.enterScore(); // not for another window
$("items").onchange = ({ target }) => edit(edits.toggledItem(Number(target.value)));
$("filter").oninput = draw;
$("reusable").addEventListener("focusout", ({ relatedTarget }) => {
  if (!$("reusable").contains(relatedTarget)) ($("filter").value = ""), draw();
});
$("comments").onmousedown = (event) => event.preventDefault(); // or the filter would go before the click
$("comments").onclick = ({ target }) => {
  if (isTyping() || $("filter").value) leaveBox();
  edit(edits.toggledLine(target.title));
};
$("question").onchange = () => (go({ move: "stay" }), leaveBox());
$("keep").onclick = $("undo").onclick = () => (page.keepSaved(), leaveBox());
$("insist").onclick = () => (page.keepMine(), leaveBox());
$("stay").onclick = () => (page.stay(), leaveBox());
$("close-keys").onclick = () => $("keys").close();

addEventListener("beforeunload", (event) => (page.isUnsaved() || page.hasEditsAhead() || state.typed) && event.preventDefault());
addEventListener("pagehide", page.leave);
addEventListener("focus", page.check);
setInterval(() => (!document.hidden || state.failure) && page.check(), CHECK_EVERY_MS);

// A reload comes back to the same answer.
const last = JSON.parse(sessionStorage[document.title] ?? "{}");
page.changes.addEventListener("change", () => {
  draw();
  const { question, place } = state.view ?? last;
  sessionStorage[document.title] = JSON.stringify({ question, place });
});
history.replaceState(null, "", location.pathname); // keeps the token out of the address bar
selectQuestion(last.question);
go({ move: "resume", place: last.place });
