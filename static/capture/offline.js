// The capture page's service worker. The page always opens from this copy: a weak signal is
// worse than none. It never stands between the page and the API.
import { flush } from "../js/speech/outbox.js";

const CACHE = "mentat-capture";
const FILES = [
  "throw.html",
  "throw.css",
  "throw.js",
  "manifest.webmanifest",
  "icon-192.png",
  "../icon.svg",
  ...["fonts", "base", "parts"].map((name) => `../css/${name}.css`),
  ...["api", "drafts", "workers", "speech/device", "speech/outbox", "speech/recording", "speech/wire"].map((name) => `../js/${name}.js`),
  ...["ibm-plex-sans-latin-400-normal", "ibm-plex-sans-latin-600-normal", "literata-latin-wght-normal"].map((name) => `../vendor/fonts/${name}.woff2`),
];

/** All or nothing, so that the files are always of one version. A redirect would be a sign-in page. */
async function refresh() {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache", redirect: "error" })));
}

addEventListener("install", (event) => event.waitUntil(refresh().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("message", (event) => event.waitUntil(refresh().catch(() => {})));
addEventListener("sync", (event) => event.waitUntil(flush()));

addEventListener("fetch", (event) => {
  if (!new URL(event.request.url).pathname.startsWith("/static/")) return;
  event.respondWith(caches.match(event.request, { ignoreSearch: true, ignoreVary: true }).then((kept) => kept ?? fetch(event.request)));
});
