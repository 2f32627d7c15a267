// What a notebook's page has to tell the student. One notice shows at a time, so that the notebook
// keeps most of a phone's screen.
import { button, make } from "elements";

const MOST_URGENT_FIRST = ["elsewhere", "unsaved", "stopped", "setUp", "reissued", "changed", "passing", "failed", "slow", "unrun"];
const notices = new Map();

function showFirst() {
  const area = document.getElementById("notices");
  const first = notices.get(MOST_URGENT_FIRST.find((key) => notices.has(key)));
  if (first !== area.firstChild) area.replaceChildren(first ?? "");
}

export function notice(key, text, ...buttons) {
  const close = make("button", { className: "close", ariaLabel: "Dismiss", onclick: () => dismiss(key) }, "×");
  const actions = buttons.map(([label, action]) => button(label, action));
  notices.set(key, make("div", { className: "notice" }, make("p", {}, make("span", {}, text), ...actions), close));
  showFirst();
}

export function dismiss(...keys) {
  for (const key of keys) notices.delete(key);
  showFirst();
}

export const dismissAll = () => dismiss(...notices.keys());
