"use strict";

const reference = document.getElementById("reference");
const token = () => document.getElementById("token").value.trim();
const dark = matchMedia("(prefers-color-scheme: dark)");
const followScheme = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", followScheme);
followScheme();

// Only the list of endpoints: the page has its own frame, and its own field for a token.
function endpointsOnly({ React }) {
  const Endpoints = ({ getComponent, specSelectors }) =>
    React.createElement("div", { className: "swagger-ui" },
      React.createElement(getComponent("SvgAssets")),
      specSelectors.loadingStatus() === "success" && React.createElement(getComponent("operations", true)));
  return { components: { Endpoints, authorizeOperationBtn: () => null } };
}

// A call without a token uses the reader's session, which curl does not have.
function curlWithToken({ React }) {
  const withToken = (headers) => headers.delete("X-CSRFToken").set("Authorization", headers.get("Authorization") ?? "Bearer TOKEN");
  const curl = (Curl) => (props) => React.createElement(Curl, { ...props, request: props.request.update("headers", withToken) });
  return { wrapComponents: { curl } };
}

// Swagger UI marks each table of responses as a landmark without a name, which a screen reader cannot tell apart.
new MutationObserver(() => reference.querySelectorAll("table[role=region]").forEach((table) => table.removeAttribute("role")))
  .observe(reference, { childList: true, subtree: true });

SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  plugins: [endpointsOnly, curlWithToken],
  layout: "Endpoints",
  tagsSorter: "alpha",
  syntaxHighlight: false,
  requestInterceptor(request) {
    if (token() && !request.loadSpec) request.headers.Authorization = `Bearer ${token()}`;
    else if (request.method && request.method !== "GET") request.headers["X-CSRFToken"] = reference.dataset.csrf;
    return request;
  },
});
