/** A client for the REST API. It needs nothing else from the console, so it can be copied out. */

/** @typedef {string | number | boolean | null | undefined} Value */
/** @typedef {Record<string, Value | Value[]>} Query An array repeats its parameter. */

const RATE_LIMIT_RETRIES = 3;

/** An RFC 9457 problem: `type` is for programs, and `message` for people. */
export class Problem extends Error {
  /** @param {string} type @param {string} detail */
  constructor(type, detail) {
    super(detail);
    this.type = type;
  }
}

/**
 * Tags a template so that each id in it is percent-encoded: path`items/${id}/similar`.
 * @param {TemplateStringsArray} parts @param {...(string | number)} ids
 */
export function path(parts, ...ids) {
  return String.raw(parts, ...ids.map(encodeURIComponent));
}

/** Returns a query string with its `?`, leaving out empty values. @param {Query} query */
export function search(query) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => ((value ?? "") === "" ? [] : [[name, String(value)]])),
  );
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

/** Resolves after a while, or rejects once aborted. @param {number} ms @param {AbortSignal} signal */
export async function pause(ms, signal) {
  await new Promise((resolve) => setTimeout(resolve, ms));
  signal.throwIfAborted();
}

/** Methods take a route under /v1, and resolve with its JSON or reject with a `Problem`. */
export class Client {
  #root;
  #key;

  /** @param {URL} root where jmars is served @param {string} key */
  constructor(root, key, signal = new AbortController().signal) {
    this.#root = root;
    this.#key = key;
    this.signal = signal;
  }

  /** Returns a client whose requests also end with this signal. @param {AbortSignal} signal */
  until(signal) {
    return new Client(this.#root, this.#key, AbortSignal.any([this.signal, signal]));
  }

  /** @param {string} route @param {Query} [query] */
  get(route, query = {}) {
    return this.#send("GET", route + search(query));
  }

  /** @param {string} route @param {object} [body] */
  post(route, body) {
    return this.#send("POST", route, JSON.stringify(body));
  }

  /** @param {string} route @param {object} body */
  put(route, body) {
    return this.#send("PUT", route, JSON.stringify(body));
  }

  /** @param {string} route */
  delete(route) {
    return this.#send("DELETE", route);
  }

  /** @param {string} route @param {Blob} file @param {Query} query */
  upload(route, file, query) {
    return this.#send("POST", route + search(query), file, "application/octet-stream");
  }

  /**
   * @param {string} method @param {string} route @param {string | Blob} [body]
   * @returns {Promise<any>}
   */
  async #send(method, route, body, type = "application/json") {
    if (!/^[ -~]+$/.test(this.#key)) {
      throw new Problem("unauthorized", "A key consists of ASCII letters, digits and signs.");
    }
    const url = new URL(`v1/${route}`, this.#root);
    const headers = { Authorization: `Bearer ${this.#key}`, ...(body && { "Content-Type": type }) };
    for (let retries = RATE_LIMIT_RETRIES; ; retries--) {
      const reply = await fetch(url, { method, headers, body, signal: this.signal }).catch(() => {
        this.signal.throwIfAborted();
        throw new Problem("unreachable", "The service cannot be reached.");
      });
      if (reply.ok) return reply.status === 204 ? null : reply.json();
      if (reply.status !== 429 || !retries) throw await problemOf(reply);
      await pause(1000 * Number(reply.headers.get("Retry-After")), this.signal);
    }
  }
}

/** @param {Response} reply */
async function problemOf(reply) {
  if (reply.headers.get("Content-Type") !== "application/problem+json") {
    return new Problem("proxy", `A server in front of jmars answered with status ${reply.status}.`);
  }
  const { type, detail } = await reply.json();
  return new Problem(type, detail);
}
