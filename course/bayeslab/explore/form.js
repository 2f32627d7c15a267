// The page's side of form.py. `this` is the form's <style> element.
const form = this.closest(".widget-vbox");
const parts = this.parentElement.querySelector(".bayeslab-parts");
const fields = [...parts.querySelectorAll("[data-name]")];
const buttons = [...parts.querySelectorAll("button")];
const PATIENCE_MS = 500;
const LOST_AFTER_MS = 10_000;

let button = null;
let changes = {};
let width = null; // that the picture was last drawn for
let awaited = null; // the id of the latest request, until it is answered
let isOutdated = false; // the controls have changed since that request
let shown = null;
let timer, lostTimer;
let typingIn = null;

// Dim a picture that has fallen behind the controls, as when another cell is running.
function restartTimer() {
  clearTimeout(timer);
  form.removeAttribute("data-waiting");
  if (awaited) timer = setTimeout(() => form.setAttribute("data-waiting", ""), PATIENCE_MS);
}

// One request at a time. ipywidgets would see to that, but Colab tells it that a request is done as
// soon as it is sent, and a drag would queue a picture for every step.
function send() {
  const wire = form.querySelector(".widget-text input");
  if (!wire) return;
  isOutdated = Boolean(awaited);
  if (isOutdated) return;
  awaited = Math.random().toString(36).slice(2);
  width = parts.clientWidth || width;
  wire.value = JSON.stringify({ id: awaited, button, changes, width });
  wire.dispatchEvent(new Event("input", { bubbles: true }));
  if (!form.hasAttribute("data-waiting")) restartTimer();
  lostTimer = setTimeout(sendNext, LOST_AFTER_MS);
}

function sendNext() {
  clearTimeout(lostTimer);
  awaited = null;
  if (isOutdated) send();
}

function fitPicture() {
  const room = parts.clientWidth;
  if (shown && room && room !== width && form.querySelector("svg")) send();
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function showField(field, { label, text, position, problem = "" }) {
  const slider = field.querySelector("[type=range]");
  const box = field.querySelector("[type=text], select");
  setText(field.querySelector("span"), label);
  if (box !== typingIn && box.value !== text) box.value = text;
  if (!slider) return;
  slider.value = position;
  slider.setAttribute("aria-valuetext", text);
  box.setAttribute("aria-label", `${label}: type a value`);
  box.setAttribute("aria-invalid", Boolean(problem));
  setText(field.querySelector("small"), problem);
}

function receive() {
  const element = form.querySelector("[data-reply]");
  if (!element || element === shown) return;
  shown = element;
  const reply = JSON.parse(element.dataset.reply);
  if (reply.id === awaited) sendNext();
  restartTimer();
  setText(parts.querySelector("[role=status]"), reply.sentence);
  // The reply to an earlier request must not pull a slider from under the hand.
  if (awaited) return;
  ({ button, changes } = reply);
  width ??= reply.width;
  for (const field of fields) {
    const state = reply.fields[field.dataset.name];
    field.hidden = !state;
    if (state) showField(field, state);
  }
  for (const each of buttons) {
    if ("resets" in each.dataset) each.setAttribute("aria-pressed", each.textContent === reply.lit);
  }
  for (const control of parts.querySelectorAll("input, button")) control.disabled = reply.locked;
}

for (const field of fields) {
  const slider = field.querySelector("[type=range]");
  const box = field.querySelector("[type=text], select");
  const change = (value) => {
    changes[field.dataset.name] = value;
    send();
  };
  if (!slider) {
    box.addEventListener("input", () => change(box.value));
    continue;
  }
  const readouts = JSON.parse(slider.dataset.readouts);
  slider.addEventListener("input", () => {
    box.value = readouts[slider.value];
    slider.setAttribute("aria-valuetext", box.value);
    change(slider.valueAsNumber);
  });
  // A tap selects the value, so that typing replaces it.
  box.addEventListener("click", () => typingIn === box || box.select());
  box.addEventListener("input", () => (typingIn = box));
  box.addEventListener("blur", () => (typingIn = null));
  box.addEventListener("change", () => {
    typingIn = null;
    change(box.value);
  });
}

for (const each of buttons) {
  // Leaving a box redraws the form, which could move the button before the mouse comes up.
  // So the focus moves only once the click is complete.
  each.addEventListener("mousedown", (event) => event.preventDefault());
  each.addEventListener("click", () => {
    each.focus();
    button = each.textContent;
    if ("resets" in each.dataset) {
      const kept = each.dataset.keeps.split(" ");
      changes = Object.fromEntries(Object.entries(changes).filter(([name]) => kept.includes(name)));
    }
    send();
  });
}

// The form's widgets may reach the page in any order.
const refresh = () => {
  receive();
  fitPicture();
};
new MutationObserver(refresh).observe(form, { subtree: true, childList: true });
new ResizeObserver(refresh).observe(parts);
