// The pane beside the text, which is a sheet on a narrow screen. It shows the main part of another
// page, so that every page that can stand there is written once. Fires "pane:shown" whenever it is
// drawn, and "pane:changed" after a form.
import { toast } from "../toast.js";

const FITS = /^\/((sessions|notes|entries|facts|intents|comments)\/\w+(\/(consequences|drift))?|proposals\/\w+\/consequences|prose\/\w+\/sparring|projects\/\w+\/(beside|read|notes|bible|intents|comments|drift|continuity|consequences|argument|find))$/;
const RETRY_DELAY = 1000;
const pane = document.getElementById("beside");
const body = document.getElementById("beside-body");
const isWide = matchMedia("(width >= 56rem)");
const memory = `mentat:beside:${pane.dataset.project}`;
let address = null;
/** Of the latest request. An answer to an earlier one is out of date. */
let request = new AbortController();

export async function openPane(url, { takesFocus = true } = {}) {
  if (!(await load(url).catch(() => toast("mentat cannot be reached.", { error: true })))) return;
  pane.hidden = false;
  document.documentElement.classList.add("beside");
  body.scrollTop = 0;
  body.querySelector("#moves")?.scrollIntoView({ block: "nearest" });
  if (takesFocus) ((isWide.matches && body.querySelector("[data-autofocus]")) || body).focus({ preventScroll: true });
}

export function closePane() {
  request.abort();
  sessionStorage.removeItem(memory);
  document.documentElement.classList.remove("beside");
  pane.hidden = true;
  body.replaceChildren();
  pane.dispatchEvent(new Event("pane:closed", { bubbles: true }));
}

export const isInPane = (element) => pane.contains(element);

/** Whether it was shown. */
async function load(url, headers = {}) {
  request.abort();
  const { signal } = (request = new AbortController());
  try {
    const reply = await fetch(url, { headers, signal });
    if (reply.status >= 500 && headers["HX-Request"]) throw new Error(reply.statusText);
    // A refusal or a redirect is a page only for a request that does not come from a script.
    if (headers["HX-Request"] && (!reply.ok || reply.headers.has("HX-Redirect"))) return load(address);
    await show(await reply.text(), reply.url);
    return true;
  } catch (error) {
    if (signal.aborted) return false;
    throw error;
  }
}

/** While work is under way, a page names the address that answers when something has changed. */
function watch(url) {
  const loading = load(url, { "HX-Request": "true" });
  const own = request;
  loading.catch(() => setTimeout(() => own.signal.aborted || watch(url), RETRY_DELAY));
}

async function show(text, url) {
  const page = new DOMParser().parseFromString(text, "text/html");
  const previous = address;
  address = new URL(url);
  address.searchParams.delete("after");
  sessionStorage.setItem(memory, address);
  document.getElementById("beside-page").href = address;
  for (const link of page.querySelectorAll("link[rel=stylesheet]")) {
    if (!document.querySelector(`link[href="${link.getAttribute("href")}"]`)) document.head.append(document.importNode(link));
  }
  const swap = previous?.href === address.href ? "innerMorph" : "innerHTML";
  await htmx.swap({ text: fitted(page.querySelector("main")).innerHTML, target: body, sourceElement: body, swap });
  document.dispatchEvent(new Event("pane:shown"));
  const again = page.querySelector("[data-pulse]")?.getAttribute("hx-get");
  if (again) watch(again);
}

/** Without what only a whole page can do, or what would take an id or the focus from the editor. */
function fitted(main) {
  for (const element of main.querySelectorAll("[data-talks], #hands-free, [hx-trigger=refresh]")) element.remove();
  for (const element of main.querySelectorAll("[id]")) {
    if (document.querySelector(`#page #${CSS.escape(element.id)}`)) element.removeAttribute("id");
  }
  for (const element of main.querySelectorAll("[autofocus]")) {
    element.removeAttribute("autofocus");
    element.dataset.autofocus = "";
  }
  for (const link of main.querySelectorAll("a[href^='?']")) link.setAttribute("href", address.pathname + link.getAttribute("href"));
  return main;
}

document.addEventListener("click", (event) => {
  if (event.target.closest("#beside-close")) return closePane();
  const link = event.target.closest("a[href]:not(#beside-page)");
  if (!link?.closest("#beside, #main") || link.origin !== location.origin || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (FITS.test(link.pathname)) {
    event.preventDefault();
    openPane(link.href);
  } else if (isInPane(link) && !isWide.matches && !link.getAttribute("href").startsWith("#")) closePane();
});

pane.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "get") return;
  event.preventDefault();
  const url = new URL(form.getAttribute("action") ?? address, address);
  url.search = new URLSearchParams(new FormData(form, event.submitter));
  openPane(url);
});

// A form returns to the page that it came from, which for one in the pane is the pane's.
pane.addEventListener("htmx:config:request", ({ detail: { ctx } }) => (ctx.request.referrer = address.href));

document.addEventListener("htmx:after:request", (event) => {
  const { sourceElement: source, target, response, hx, text } = event.detail.ctx;
  const isOwn = isInPane(source) && target?.id === "page";
  if (!isOwn && !source.matches(".opens-beside")) return;
  if (response.status === 409) refreshPane();
  if (response.status >= 400) return;
  if (hx.redirect && !FITS.test(new URL(hx.redirect, location).pathname)) return;
  event.preventDefault();
  request.abort();
  (hx.redirect ? openPane(hx.redirect) : show(text, response.raw.url)).then(() => document.dispatchEvent(new Event("pane:changed")));
});

/** Show what a form of the editor's has changed. */
export const refreshPane = () => pane.hidden || watch(address);

if (isWide.matches && sessionStorage.getItem(memory)) openPane(sessionStorage.getItem(memory), { takesFocus: false });
