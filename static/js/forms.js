// A form takes effect once however often it is sent, and says so when it fails.
import { toast } from "./toast.js";

const UNREACHABLE = "mentat cannot be reached. What you typed is still here.";
const sending = new WeakSet();
const unconfirmed = new WeakMap();

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function onForm(name, handler) {
  document.addEventListener(name, (event) => {
    const context = event.detail.ctx;
    if (context?.sourceElement instanceof HTMLFormElement) handler(context.sourceElement, context, event);
  });
}

function detailOf(text) {
  try {
    return JSON.parse(text).detail;
  } catch {
    return UNREACHABLE; // A proxy's own error page.
  }
}

onForm("htmx:config:request", (form, context, event) => {
  if (sending.has(form)) return event.preventDefault();
  sending.add(form);
  // After a lost reply the same content goes out under the same key, and is not stored twice.
  const content = context.request.action + new URLSearchParams(context.request.body);
  if (unconfirmed.get(form)?.content !== content) unconfirmed.set(form, { content, key: newKey() });
  context.request.headers["Idempotency-Key"] = unconfirmed.get(form).key;
  context.sent = new Map(context.request.body);
});

onForm("htmx:after:request", (form, context) => {
  if (context.response.status >= 400) return toast(detailOf(context.text), { error: true });
  unconfirmed.delete(form);
  form.dispatchEvent(new CustomEvent("saved", { bubbles: true, detail: context.sent }));
  if (form.dataset.done && !context.hx.redirect) toast(form.dataset.done);
});

onForm("htmx:error", () => toast(UNREACHABLE, { error: true }));
onForm("htmx:finally:request", (form, context) => {
  sending.delete(form);
  if (context.response?.status !== 409) return;
  // The page is out of date. As it now stands, it shows what changed and the way on.
  form.dispatchEvent(new CustomEvent("outdated", { bubbles: true }));
  htmx.ajax("GET", location.pathname + location.search, { target: "#page", select: "#page", swap: "outerMorph" });
});

// After the first click of a double click, another button may have moved under the pointer.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && event.target.closest("button")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);
