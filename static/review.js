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
  if (text) document.getElementById(id).textContent = text;
}

// Signing in again, in another tab, renews the cookie but not the token that this page was sent with.
function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
}

async function load(url, body) {
  if (busy) return false;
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
    if (response.ok) {
      desk.innerHTML = html;
      restoreKept();
      desk.focus({ preventScroll: true });
      scrollTo(0, 0);
      history.replaceState(null, "", desk.dataset.next);
      trouble(null);
    } else if (response.type === "opaqueredirect" || [401, 403].includes(response.status)) {
      trouble("signed-out");
    } else {
      const reason = new DOMParser().parseFromString(html, "text/html").querySelector("#explanation");
      trouble(reason ? "refused" : "unreachable", reason?.textContent);
    }
    return response.ok;
  } catch {
    trouble("unreachable");
    return false;
  } finally {
    busy = false;
    waitForItems();
  }
}

// A control with `data-keep` starts each unjudged item with the value that the expert last gave it.
const keptName = (control) => `${desk.dataset.next} ${control.name}`;

function restoreKept() {
  if (desk.querySelector(".answer[aria-current]")) return;
  for (const control of desk.querySelectorAll("[data-keep]")) control.value = sessionStorage.getItem(keptName(control)) ?? control.value;
}

desk.addEventListener("change", ({ target }) => {
  if (target.matches("[data-keep]")) sessionStorage.setItem(keptName(target), target.value);
});

function waitForItems() {
  clearTimeout(askAgain);
  const delay = desk.querySelector("[data-ask-again]")?.dataset.askAgain;
  if (delay) askAgain = setTimeout(() => load(desk.dataset.next), Number(delay));
}

desk.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (busy || !event.submitter.name) return;
  const answer = event.submitter.dataset.label;
  const body = new URLSearchParams(new FormData(event.target, event.submitter));
  body.delete("csrfmiddlewaretoken");
  saved.textContent = answer ? saved.dataset.saving : "";
  const committed = await load(event.target.action, body);
  saved.textContent = answer && committed ? `${saved.dataset.saved} ${answer}` : "";
});

desk.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  // The second half of a double click would land on the next item.
  if (button && event.detail > 1) return event.preventDefault();
  if (button?.dataset.go) {
    saved.textContent = "";
    load(button.dataset.go);
  }
});

function moveAmongFields(step) {
  const boxes = [...desk.querySelectorAll("[name=fields]")];
  boxes.at((boxes.indexOf(document.activeElement) + step) % boxes.length)?.focus();
}

document.addEventListener("keydown", (event) => {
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
  if (!control && key !== "m") return;
  event.preventDefault();
  if (event.repeat) return;
  if (!control) moveAmongFields(1);
  else if (control.matches("textarea")) control.focus();
  else control.click();
});

keysOn.checked = localStorage.getItem("keys") !== "off";
keysOn.addEventListener("change", () => localStorage.setItem("keys", keysOn.checked ? "on" : "off"));
restoreKept();
waitForItems();
