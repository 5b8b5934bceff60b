// A wide record's folded fields: made when they are first needed, unfolded, and searched.
"use strict";

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function foldedField(template, [name, title, differs, ...sides]) {
  const row = template.content.firstElementChild.cloneNode(true);
  const label = row.querySelector("label");
  label.control.value = name;
  label.classList.toggle("suspect", Boolean(differs));
  label.querySelector(".written").textContent = name;
  if (title) label.querySelector(".title").textContent = title;
  else label.querySelector(".title").remove();
  if (!differs) label.querySelector(".badge").remove();
  for (const [value, meaning, isMissing] of sides) {
    const cell = label.appendChild(element("span", "value"));
    cell.append(isMissing ? element("span", "missing", value || template.dataset.missing) : element("strong", "", value), " ");
    if (meaning) cell.append(element("span", "muted", meaning));
  }
  for (const input of row.querySelectorAll(".should-be input")) {
    for (const attribute of ["name", "aria-label"]) input.setAttribute(attribute, input.getAttribute(attribute).replace("{name}", () => name));
  }
  return row;
}

function makeFoldedFields() {
  const template = document.getElementById("folded-field");
  for (const rows of document.querySelectorAll(".folded script")) {
    rows.replaceWith(...JSON.parse(rows.textContent).map((row) => foldedField(template, row)));
  }
}

const foldButton = (fold) => document.querySelector(`[aria-controls=${fold.id}]`);
const isUnfolded = (group) => !group.closest(".folded") || foldButton(group).ariaExpanded === "true";

// A search finds folded fields too. A ticked field is never out of sight, since it is sent with the answer.
function showWantedFields() {
  const search = document.getElementById("field-search");
  if (!search) return;
  makeFoldedFields();
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  let found = 0;
  for (const group of document.querySelectorAll(".fields fieldset")) {
    const unfolded = isUnfolded(group);
    for (const label of group.querySelectorAll("label")) {
      const text = `${label.closest(".line")?.ariaLabel ?? ""} ${label.textContent}`.toLowerCase();
      const matches = words.length > 0 && words.every((word) => text.includes(word));
      found += matches;
      label.classList.toggle("found", matches);
      label.hidden = !(label.querySelector("input").checked || (words.length ? matches : unfolded));
    }
    for (const part of [...group.querySelectorAll(":scope > div:has(label)"), group]) part.hidden = !part.querySelector("label:not([hidden])");
  }
  const status = document.getElementById("fields-found");
  status.textContent = words.length ? `${status.dataset.label} ${found}` : "";
}

document.addEventListener("input", ({ target }) => {
  if (target.id === "field-search") showWantedFields();
});

document.addEventListener("keydown", (event) => {
  if (event.target.id !== "field-search" || event.isComposing) return;
  if (event.key === "Enter") {
    event.preventDefault();
    document.querySelector(".fields .found input")?.focus();
  } else if (event.key === "Escape") {
    event.target.value = "";
    showWantedFields();
  }
});

document.addEventListener("click", (event) => {
  const button = event.target.closest(".field-search button");
  if (!button) return;
  const unfolds = button.ariaExpanded === "false";
  button.ariaExpanded = String(unfolds);
  document.getElementById("field-search").value = "";
  showWantedFields();
  if (!unfolds) return;
  const fold = document.getElementById(button.getAttribute("aria-controls"));
  fold.querySelector("input").focus({ preventScroll: true });
  fold.scrollIntoView();
});
