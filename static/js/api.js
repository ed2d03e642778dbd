// The JSON API, for scripts. The service worker uses this too, so there is no DOM.

const PATIENCE = 45_000;
const UNREACHABLE = "mentat cannot be reached.";

export class Refusal extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }

  /** Whether mentat never got to answer, so that asking again may be enough. */
  get isPassing() {
    return [0, 502, 504].includes(this.status);
  }

  /** Whether the fault lies with what was sent, so that sending it again will not help. */
  get isFinal() {
    return [404, 409, 413, 422].includes(this.status);
  }
}

/** The reply's JSON, or its bytes. Only an answer from mentat itself counts as one. */
export async function call(method, path, { body, key, signal, bytes = false, keepalive = false, patience = PATIENCE } = {}) {
  const headers = key ? { "Idempotency-Key": key } : {};
  const signals = [AbortSignal.timeout(patience), signal].filter(Boolean);
  if (body && !(body instanceof Blob)) [body, headers["Content-Type"]] = [JSON.stringify(body), "application/json"];
  let reply, content;
  try {
    reply = await fetch(`/api${path}`, { method, headers, body, keepalive, redirect: "error", signal: AbortSignal.any(signals) });
    content = await (bytes && reply.ok ? reply.arrayBuffer() : reply.json());
  } catch {
    signal?.throwIfAborted();
    throw new Refusal(UNREACHABLE, reply?.status === 401 ? 401 : 0);
  }
  if (reply.headers.get("Mentat-Edge") === "away") throw new Refusal(content.detail);
  if (!reply.ok) throw new Refusal(content.detail ?? UNREACHABLE, reply.status);
  return content;
}
