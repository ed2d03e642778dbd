// A form takes effect once however often it is sent, and says so when it fails.
import { call } from "./api.js";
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

/** Say why a form was refused. If something has to be done first, offer that and send it again. */
function explain(form, { text, response, request }) {
  const submitter = request.submitter?.form === form ? request.submitter : undefined;
  let [detail, remedy] = [UNREACHABLE];
  try {
    ({ detail, remedy } = JSON.parse(text));
  } catch {} // A proxy's own error page.
  if (response.status === 401) remedy = { label: "Sign in", page: "/sign-in" };
  const mend = () => call("POST", remedy.path).then(() => form.requestSubmit(submitter), ({ message }) => toast(message, { error: true }));
  toast(detail, { error: true, action: remedy && { label: remedy.label, run: remedy.page ? () => location.assign(remedy.page) : mend } });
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
  if (context.response.status >= 400) return explain(form, context);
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
