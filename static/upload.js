function showUpload({ sending, failed, reason }) {
  document.getElementById("upload-progress").hidden = !sending;
  document.getElementById("upload-failed").hidden = !failed || Boolean(reason);
  const refused = document.getElementById("upload-refused");
  refused.textContent = reason ?? "";
  refused.hidden = !reason;
}

document.addEventListener("htmx:beforeSend", () => showUpload({ sending: true, failed: false }));

document.addEventListener("htmx:xhr:progress", ({ detail }) => {
  if (detail.total) document.querySelector("#upload-progress progress").value = detail.loaded / detail.total;
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, ({ detail }) => {
    const page = new DOMParser().parseFromString(detail.xhr.responseText, "text/html");
    showUpload({ sending: false, failed: true, reason: page.getElementById("explanation")?.textContent });
  });
}
