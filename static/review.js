// The expert's desk: keys, and saving without a page load. Input stays until the server has committed it.
"use strict";

const desk = document.getElementById("desk");
const saved = document.getElementById("saved");
const keysOn = document.getElementById("keys-on");
const guide = document.getElementById("guide");
let busy = false;
let askAgain;

function trouble(id, text) {
  for (const notice of document.getElementById("trouble").children) notice.hidden = notice.id !== id;
  if (text) document.getElementById("refusal").textContent = text;
}

// Signing in again, in another tab, renews the cookie but not the token that this page was sent with.
function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
}

// The desk that the server answers with, or null once the expert has been told why there is none.
async function request(url, body) {
  busy = true;
  try {
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      body,
      headers: { "Desk-Only": "1", "X-CSRFToken": csrfToken() },
      redirect: "manual",
      signal: AbortSignal.timeout(45000),
    });
    const html = await response.text();
    if (response.ok) return html;
    if (response.type === "opaqueredirect" || response.status === 401 || !csrfToken()) {
      trouble("signed-out");
    } else {
      const reason = new DOMParser().parseFromString(html, "text/html").querySelector("#explanation");
      trouble(reason && response.status < 500 ? "refused" : "unreachable", reason?.textContent);
    }
  } catch {
    trouble("unreachable");
  } finally {
    busy = false;
  }
  return null;
}

function show(html) {
  if (html !== null) {
    desk.innerHTML = html;
    prepare();
    desk.focus({ preventScroll: true });
    scrollTo(0, 0);
    history.replaceState(null, "", desk.dataset.next);
    trouble(null);
  }
  waitForItems();
}

function prepare() {
  restoreKept();
  restoreDraft();
  barWatcher.disconnect();
  for (const bar of desk.querySelectorAll(".answers")) barWatcher.observe(bar);
}

// The answer bar wraps differently with each width, language and kind, and the page leaves that much room for it.
const barWatcher = new ResizeObserver(([{ target }]) => {
  document.documentElement.style.setProperty("--answers-height", `${target.offsetHeight}px`);
});

function waitForItems() {
  clearTimeout(askAgain);
  const delay = desk.querySelector("[data-ask-again]")?.dataset.askAgain;
  if (delay) askAgain = setTimeout(() => go(desk.dataset.next), Number(delay));
}

const givenAnswer = () => desk.querySelector(".answer[aria-current]");

// A control with `data-keep` starts each unjudged item with the value that the expert last gave it.
const keptName = (control) => `${desk.dataset.next} ${control.name}`;

function restoreKept() {
  if (givenAnswer()) return;
  for (const control of desk.querySelectorAll("[data-keep]")) control.value = sessionStorage.getItem(keptName(control)) ?? control.value;
}

// A draft is what the expert has entered on an item since it was last saved. It lasts as long as the tab.
const draftName = () => `${desk.dataset.expert} ${desk.querySelector("[data-item]")?.dataset.item}`;
const readDraft = () => JSON.parse(sessionStorage.getItem(draftName())) ?? {};
const isTickBox = (control) => control.type === "checkbox";
const controlName = (control) => (isTickBox(control) ? `${control.name}=${control.value}` : control.name);
const stateProperty = (control) => (isTickBox(control) ? "checked" : "value");

function restoreDraft() {
  const draft = readDraft();
  const isDrafted = Object.keys(draft).length > 0;
  if (isDrafted) makeFoldedFields();
  for (const control of desk.querySelectorAll("input, select, textarea")) {
    if (Object.hasOwn(draft, controlName(control))) control[stateProperty(control)] = draft[controlName(control)];
  }
  if (isDrafted) showWantedFields();
}

desk.addEventListener("input", ({ target }) => {
  if (!target.name) return;
  sessionStorage.setItem(draftName(), JSON.stringify({ ...readDraft(), [controlName(target)]: target[stateProperty(target)] }));
  if (target.matches("[data-keep]")) sessionStorage.setItem(keptName(target), target.value);
});

// Leaving a judged item saves its changed note, marks and details under the answer that it has.
const answerToKeep = () => (sessionStorage.getItem(draftName()) ? givenAnswer() : null);

async function send(button) {
  const answer = button.dataset.label;
  const body = new URLSearchParams(new FormData(button.form, button));
  body.delete("csrfmiddlewaretoken");
  // A wide record has more of these than the server takes in one form.
  for (const input of button.form.querySelectorAll(".should-be input")) if (!input.value) body.delete(input.name);
  saved.textContent = answer ? saved.dataset.saving : "";
  const html = await request(button.form.action, body);
  const committed = answer && html !== null;
  saved.textContent = committed ? `${saved.dataset.saved} ${answer}` : "";
  if (committed || (button.name === "withdraw" && html !== null)) sessionStorage.removeItem(draftName());
  return html;
}

async function go(url) {
  if (busy) return;
  saved.textContent = "";
  show(await request(url));
}

async function goBack(url) {
  if (busy) return;
  if (!answerToKeep()) return go(url);
  if ((await send(answerToKeep())) !== null) show(await request(url));
}

desk.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = event.submitter;
  if (busy || !button.name) return;
  show(await send((button.name === "skip" && answerToKeep()) || button));
});

desk.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  // The second half of a double click would land on the next item.
  if (button && event.detail > 1) return event.preventDefault();
  if (button?.dataset.go) goBack(button.dataset.go);
  if (button?.dataset.take) take(button);
});

const tickBoxOf = (control) => control.closest(".should-be").previousElementSibling.control;

function enter(control, state) {
  control[stateProperty(control)] = state;
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

function take(button) {
  enter(tickBoxOf(button), true);
  enter(button.closest(".should-be").querySelector("input"), button.dataset.take);
}

// Of these controls, the one beside the field that has the focus, or else those beside ticked fields.
function besideChosenFields(controls) {
  const focused = controls.filter((control) => tickBoxOf(control) === document.activeElement);
  return focused.length ? focused : controls.filter((control) => tickBoxOf(control).checked);
}

function takeProposed() {
  const buttons = [...desk.querySelectorAll("[data-take]")];
  const chosen = besideChosenFields(buttons);
  (chosen.length ? chosen : buttons).forEach(take);
}

function typeValue() {
  const inputs = besideChosenFields([...desk.querySelectorAll(".should-be input")]);
  const input = inputs.find((each) => !each.value) ?? inputs[0];
  if (!input) return moveAmongFields(1);
  enter(tickBoxOf(input), true);
  input.focus();
  input.select();
}

function moveAmongFields(step) {
  const boxes = [...desk.querySelectorAll("[name=fields]")].filter((box) => !box.closest("[hidden]"));
  boxes.at((boxes.indexOf(document.activeElement) + step) % boxes.length)?.focus();
}

const fieldKeys = new Map([["m", () => moveAmongFields(1)], ["p", takeProposed], ["v", typeValue]]);

document.addEventListener("keydown", (event) => {
  if (event.target.matches(".should-be input") && event.key === "Enter" && !event.isComposing) {
    event.preventDefault();
    return tickBoxOf(event.target).focus();
  }
  if (event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) {
    if (event.key === "Escape") desk.focus({ preventScroll: true });
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const step = { arrowdown: 1, arrowup: -1 }[key];
  if (step && event.target.matches("[name=fields]")) {
    event.preventDefault();
    return moveAmongFields(step);
  }
  if (!keysOn.checked || (guide.matches(":popover-open") && key !== "i")) return;
  const control = [...document.querySelectorAll("[data-key]")].find((element) => element.dataset.key === key);
  if (!control && !fieldKeys.has(key)) return;
  event.preventDefault();
  if (event.repeat) return;
  if (!control) fieldKeys.get(key)();
  else if (control.matches("textarea, input")) control.focus();
  else control.click();
});

keysOn.checked = localStorage.getItem("keys") !== "off";
keysOn.addEventListener("change", () => localStorage.setItem("keys", keysOn.checked ? "on" : "off"));
prepare();
waitForItems();
