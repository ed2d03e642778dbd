// The whole site's service worker. It keeps nothing: with no signal, it leads to the capture page.

const toCapture = () => Response.redirect("/static/capture/throw.html", 303);
const HOME_IS_OFF = [502, 504]; // As a proxy says it.

addEventListener("install", (event) => {
  // Where the browser can be told so, nothing but opening a page waits for this worker.
  const routes = ["cors", "no-cors", "same-origin"].map((requestMode) => ({ condition: { requestMode }, source: "network" }));
  event.waitUntil(Promise.allSettled([event.addRoutes?.(routes), skipWaiting()]));
});

addEventListener("fetch", (event) => {
  const { mode, method, url } = event.request;
  if (mode !== "navigate" || method !== "GET") return;
  const { pathname } = new URL(url);
  if (pathname === "/throw") event.respondWith(toCapture());
  if (pathname === "/") event.respondWith(fetch(event.request).then((reply) => (HOME_IS_OFF.includes(reply.status) ? toCapture() : reply), toCapture));
});
