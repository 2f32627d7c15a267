// The page's state, and the requests that bring the gradebook into line with it.
//
// The mark on screen is `draft.mark`. Only the marker changes it, and at once: no reply does.
// Requests go one at a time, and each is worked out from the state, so a failed one loses nothing.

import { inRubric, typedScore } from "./edits.js";

const TYPING_PAUSE_MS = 500;
const BLANK = { score: null, comment: "", by_rubric: false, items: [] };

export const state = {
  view: null, // the open answer, as the server last described it
  draft: null, // its mark, as the marker has it
  moves: [], // the answers still to be opened, each with the edits that were made for it meanwhile
  typed: null, // a score that is still being typed: half of one is not saved
  names: false,
  failure: "", // why the last request got no reply
  notice: "",
  busy: false,
};
export const changes = new EventTarget();

function draftOf({ mark, version }) {
  return {
    mark: { ...mark, comment: mark.comment.replace(/\r\n?/g, "\n") }, // as a text box has it
    version, // of the answer and the stored mark that it started from
    edits: 0,
    savedEdits: 0,
    unanswered: null, // a save that may or may not have reached the gradebook
    refusal: "",
  };
}

// What follows from the state

export const isUnsaved = () => state.draft?.edits > state.draft?.savedEdits;
export const hasEditsAhead = () => state.moves.some((move) => move.edits.length);
export const isSameQuestion = (first, second) => `${first.question}` === `${second.question}`;
export const isLeavingQuestion = () => state.moves.length > 0 && !isSameQuestion(state.moves.at(-1).request, state.view);
const isStep = ({ request }) => ["next", "previous", "waiting"].includes(request.move);
const isBlocked = () => isUnsaved() && Boolean(state.draft.refusal || conflict());
const needsMarker = () => isBlocked() || Boolean(state.moves[0]?.refusal);
export const isStalled = () => state.moves.length > 0 && (needsMarker() || Boolean(state.failure));
/** Whether Esc may call the moves off: it never discards a mark that could still be saved. */
export const mayEscape = () => isStalled() && (Boolean(state.moves[0].refusal) || !hasEditsAhead());

export function conflict() {
  const { draft, view } = state;
  if (!draft) return "";
  if (draft.version[0] !== view.version[0]) return "This answer changed while you had it open.";
  if (draft.version[1] !== view.version[1]) return "This mark was changed while you had it open.";
  const intact = inRubric(draft.mark.items, view).length === draft.mark.items.length;
  return intact ? "" : "An item that you ticked has left the rubric.";
}

/** The draft or, during a move, what has been entered for the answer that is on its way. */
export const shownMark = () => (state.moves.length ? enteredFor(state.moves.at(-1)) : state.draft.mark);

function enteredFor(move) {
  const view = { ...state.view, mark: BLANK, earlier: null };
  return move.edits.reduce((mark, edit) => ({ ...mark, ...edit(mark, view) }), BLANK);
}

// What the marker does

let typingPause = null;

export function edit(change, { typing = false, seen = { ...state.view } } = {}) {
  const asSeen = (mark, view) => change(mark, view, isSameQuestion(seen, view) ? seen : view);
  if (state.moves.length) state.moves.at(-1).edits.push(asSeen);
  else if (state.draft) apply(asSeen);
  clearTimeout(typingPause);
  typingPause = typing ? setTimeout(saveNow, TYPING_PAUSE_MS) : null;
  update();
}

function apply(change) {
  const { draft, view } = state;
  const fields = change(draft.mark, view);
  if (!Object.keys(fields).length) return;
  Object.assign(draft, { mark: { ...draft.mark, ...fields }, edits: draft.edits + 1, refusal: "" });
}

export function typeComment(text) {
  // A comment that is begun before its answer arrives must not replace the one already there.
  const appended = (mark, view) => ({ comment: [view.mark.comment, text].filter(Boolean).join("\n") });
  edit(state.moves.length ? appended : () => ({ comment: text }), { typing: true });
}

export function typeScore(text) {
  state.typed = { text, seen: state.typed?.seen ?? { ...state.view } };
  update();
}

export function enterScore() {
  const { typed } = state;
  state.typed = null;
  if (typed) edit(typedScore(typed.text), { seen: typed.seen });
}

export function saveNow() {
  clearTimeout(typingPause);
  typingPause = null;
  update();
}

export function go(request) {
  // Pressing a key again because nothing happened is not a second move.
  const last = state.moves.at(-1);
  if (isStalled() && isStep(last) && last.request.move === request.move && !last.edits.length) state.moves.pop();
  state.moves.push({ request, edits: [] });
  state.notice = "";
  if (state.draft) state.draft.refusal = ""; // its cause may have gone, so try again
  saveNow();
}

export function stay() {
  state.notice = "";
  discard(state.moves.splice(0));
  update();
}

function discard(moves) {
  if (!state.view || !moves.some((move) => move.edits.length)) return;
  const comments = moves.map((move) => enteredFor(move).comment).filter(Boolean);
  const quoted = comments.map((comment) => ` Your comment was: ${comment}`).join("");
  state.notice = `What you entered for an answer that did not open was not used.${quoted}`;
}

export function keepSaved() {
  state.draft = draftOf(state.view);
  update();
}

export function keepMine() {
  state.draft.version = state.view.version;
  apply((mark, view) => ({ items: inRubric(mark.items, view) }));
  update();
}

let checkIsDue = false;

/** Look for other people's changes, and try again whatever has failed. */
export function check() {
  checkIsDue = true;
  update();
}

let rubricChange = null;

/** Resolves to the reply. It is sent only once, since the editor is there to send it again. */
export function changeRubric(request) {
  return new Promise((resolve) => {
    rubricChange = { request, resolve };
    update();
  });
}

export const leave = () => ask("leave", {}).catch(() => {});

// Requests

let running = false;

async function update() {
  if (!running) {
    running = true;
    for (let request; (request = nextRequest()); ) {
      announce();
      try {
        await request();
      } catch (error) {
        state.failure = error.message;
        if (!rubricChange) break;
      }
    }
    running = false;
  }
  announce();
}

function announce() {
  state.busy = running || typingPause !== null;
  changes.dispatchEvent(new Event("change"));
}

function nextRequest() {
  while (state.moves[0]?.refusal && state.moves.length > 1) passOver();
  // The page stays on a mark that was refused, to have it corrected. No other move is dropped, or
  // the keys that follow it would mark this answer.
  if (isUnsaved() && state.draft.refusal && state.moves.every(isStep) && !hasEditsAhead()) state.moves = [];
  if (rubricChange) return sendRubric;
  if (isUnsaved() && !isBlocked()) return typingPause === null || state.moves.length ? save : null;
  if (state.moves.length && !needsMarker()) return open;
  return checkIsDue && state.view ? look : null;
}

/** A move that was refused gives way to the next. Another question does not end a failed search. */
function passOver() {
  const [failed, next] = [state.moves.shift(), state.moves[0]];
  if (failed.request.search && next.request.move === "stay") {
    next.request = { ...failed.request, question: next.request.question };
  }
  discard([failed]);
}

function receive(view) {
  if (state.view && isSameQuestion(state.view, view) && state.view.points !== view.points) {
    state.notice ||= `This question is now worth ${view.points}, not ${state.view.points}. Each mark keeps its share.`;
  }
  state.view = { ...state.view, ...view };
}

async function save() {
  const { draft } = state;
  const { mark, edits } = (draft.unanswered ??= { mark: draft.mark, edits: draft.edits });
  const reply = await ask("mark", { version: draft.version, mark });
  draft.unanswered = null;
  if (reply.refusal) return void (draft.refusal = edits === draft.edits ? reply.refusal : "");
  receive(reply);
  if (!reply.conflict) Object.assign(draft, { version: reply.version, savedEdits: edits });
}

async function open() {
  const [move] = state.moves;
  const reply = await ask("show", move.request);
  if (move !== state.moves[0]) return; // the marker has called it off
  if (reply.refusal) return void (move.refusal = reply.refusal);
  state.moves.shift();
  if (move.request.move === "stay") reply.found = state.view?.found;
  receive(reply);
  state.draft = draftOf(reply);
  move.edits.forEach(apply);
}

async function look() {
  checkIsDue = false;
  const reply = await ask("check", {});
  if (reply.refusal) return void (state.notice = reply.refusal);
  receive(reply);
  if (!isUnsaved() && !conflict()) state.draft.mark = draftOf(reply).mark; // by the present points
}

async function sendRubric() {
  const { request, resolve } = rubricChange;
  const reply = await ask("rubric", request).catch((error) => ({ refusal: error.message }));
  if (!reply.refusal && !state.draft.unanswered) receive(reply);
  rubricChange = null;
  resolve(reply);
}

sessionStorage.tab ??= String(Math.random());

async function ask(action, request) {
  const { question, place } = state.view ?? {};
  const unreachable = () => {
    throw new Error("The server did not answer. Check that bayes-course mark is still running.");
  };
  const response = await fetch(`${location.pathname}/${action}`, {
    method: "POST",
    keepalive: action === "leave",
    headers: { "X-Marker": document.querySelector("header").dataset.login },
    body: JSON.stringify({ question, place, tab: sessionStorage.tab, names: state.names, ...request }),
  }).catch(unreachable);
  if (response.status === 403) throw new Error("Open your link in another tab, to log in again. If it no longer works, ask for a new one.");
  if (!response.ok) throw new Error(`The server failed (${response.status}).`);
  const reply = await response.json().catch(unreachable);
  state.failure = "";
  return reply;
}
