"use strict";

// Downloading the workbooks marks their queries as sent, so the page is brought up to date once the file is here.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.id !== "workbooks") return;
  event.preventDefault();
  const request = { method: "POST", body: new FormData(form, event.submitter), redirect: "manual" };
  const response = await fetch(form.action, request).catch(() => null);
  if (response?.type === "opaqueredirect") return location.reload();
  if (!response?.ok) {
    document.getElementById("request-failed").hidden = false;
    return;
  }
  const [, plain, encoded] = response.headers.get("Content-Disposition").match(/filename(?:="(.*)"|\*=utf-8''(.*))/);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = plain ?? decodeURIComponent(encoded);
  link.click();
  htmx.ajax("GET", location.pathname + location.search, { target: "#main", select: "#main", swap: "outerHTML" });
});
