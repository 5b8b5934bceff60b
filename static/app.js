"use strict";

// The second half of a double click would start the same work again.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button.primary")) event.preventDefault();
});

// A job that has ended reloads its page. Each further poll would start that reload again, and a slow page would never come.
document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.xhr.getResponseHeader("HX-Refresh")) document.addEventListener("htmx:beforeRequest", (event) => event.preventDefault());
});

// An upload says in its own words that it failed.
for (const outcome of ["htmx:afterOnLoad", "htmx:sendError"]) {
  document.addEventListener(outcome, ({ detail }) => {
    document.getElementById("request-failed").hidden = (detail.xhr.status > 0 && detail.xhr.status < 400) || detail.elt.id === "upload";
  });
}

// Only a page on HTTPS or localhost has the clipboard.
for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
    button.textContent = button.dataset.done;
  });
}

// A chart is drawn when it is first asked for.
for (const chart of document.querySelectorAll("figure img")) {
  const showState = () => chart.classList.toggle("loading", !chart.complete);
  chart.addEventListener("load", showState);
  chart.addEventListener("error", showState);
  showState();
}

// Options that hundreds of selects share are sent once, in a template.
function fillSelects() {
  for (const select of document.querySelectorAll("select[data-options]")) {
    const chosen = select.value;
    select.replaceChildren(document.getElementById(select.dataset.options).content.cloneNode(true));
    select.value = chosen;
    delete select.dataset.options;
  }
}
fillSelects();
document.addEventListener("htmx:afterSwap", fillSelects);

// Enter presses a form's first button, which may save it. A text box with `data-enter` names its own.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input[data-enter]")) return;
  event.preventDefault();
  document.getElementById(event.target.dataset.enter).click();
});
