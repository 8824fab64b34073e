// The server's calls, in Connect's JSON. A call that fails for a passing reason is sent again.

const PASSING = ["RATE_LIMITED", "BUSY"];
const FIRST_TIMEOUT_MS = 30_000;

/** A call that the server refused. `reason` is such as "ILLEGAL_MOVE". */
export class Refusal extends Error {
  constructor({ message, details }) {
    super(message);
    this.reason = details?.[0]?.debug?.reason;
  }
}

/** Whether the server answers. It sends "change" events. */
export const connection = Object.assign(new EventTarget(), {
  isUp: true,
  report(isUp) {
    if (isUp === this.isUp) return;
    this.isUp = isUp;
    this.dispatchEvent(new Event("change"));
  },
});

// crypto.randomUUID is missing from a page that came over plain HTTP, as in a classroom.
export function newRequestId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export async function pause(ms, signal) {
  await new Promise((resume) => setTimeout(resume, ms));
  signal.throwIfAborted();
}

function post(name, type, body, signal) {
  // Under the page's own "no-referrer", some browsers would send "Origin: null", which the server refuses.
  const privacy = { referrer: "", referrerPolicy: "same-origin" };
  const headers = { "content-type": type };
  return fetch(`nimatron.v1.${name}`, { method: "POST", headers, body, signal, ...privacy });
}

async function call(name, request, signal) {
  const body = JSON.stringify(request);
  for (let tries = 0, timeout = FIRST_TIMEOUT_MS; ; tries += 1) {
    let response, reply;
    try {
      const patience = AbortSignal.any([signal, AbortSignal.timeout(timeout)]);
      response = await post(name, "application/json", body, patience);
      reply = await response.json();
    } catch (error) {
      // The network failed, or a proxy answered with a page of its own, or the server may only be slow.
      if (error.name === "TimeoutError") timeout *= 2;
    }
    signal.throwIfAborted();
    const isAnswered = Boolean(reply) && reply.code !== "unavailable";
    connection.report(isAnswered);
    if (isAnswered && response.ok) return reply;
    if (isAnswered && !PASSING.includes(new Refusal(reply).reason)) throw new Refusal(reply);
    await pause(Math.min(250 * 2 ** tries, 2000) * (0.5 + Math.random()), signal);
  }
}

/** The messages of a stream, until it ends or breaks. Each follows a byte of flags and its length. */
export async function* stream(name, request, signal) {
  const json = new TextEncoder().encode(JSON.stringify(request));
  const head = new DataView(new ArrayBuffer(5));
  head.setUint32(1, json.length);
  const response = await post(name, "application/connect+json", new Blob([head, json]), signal);
  const reader = response.body.getReader();
  let bytes = new Uint8Array();
  for (let chunk; !(chunk = await reader.read()).done;) {
    bytes = Uint8Array.from([...bytes, ...chunk.value]);
    while (bytes.length >= 5) {
      const end = 5 + new DataView(bytes.buffer).getUint32(1);
      if (bytes.length < end) break;
      yield JSON.parse(new TextDecoder().decode(bytes.subarray(5, end)));
      bytes = bytes.slice(end);
    }
  }
}

/** A client whose calls all end when `signal` does. */
export function createClient(signal) {
  return {
    signal,
    analysis: (name, request = {}) => call(`AnalysisService/${name}`, request, signal),
    game: (name, request) => call(`GameService/${name}`, request, signal),
    // The id makes a change take effect once, however often it is sent.
    change: (name, request) => call(`GameService/${name}`, { requestId: newRequestId(), ...request }, signal),
    until: (sooner) => createClient(AbortSignal.any([signal, sooner])),
  };
}

/** One list from all the pages of a call. */
export async function allPages(ask, field) {
  const list = [];
  let pageToken = "";
  do {
    const page = await ask({ pageSize: 1000, pageToken });
    list.push(...page[field]);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return list;
}
