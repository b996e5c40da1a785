// Runs before the page's own scripts and tracks what could still change its text: requests in flight, short
// timers, and the DOM itself. It sets no timer of its own, since a page's security policy can stop those:
// the crawler asks `__citecrawl.patience()` how many milliseconds to wait before asking again.
(() => {
  const QUIET_MS = 100; // The DOM must rest this long.
  const POLL_MS = 60;
  const TIMER_MS = 3000; // A longer timer is not waited for.
  const REQUEST_MS = 4000; // A longer request is taken for a long poll.
  const CHAIN = 3; // Timers that set timers this deep are a clock or a carousel.
  const BUSY_MS = 6000; // A page that has text and never rests is read as it stands.
  const EMPTY_CHARS = 200;

  const now = performance.now.bind(performance);
  const later = setTimeout.bind(window);
  const timers = new Map(); // id -> when it fires
  const requests = new Map(); // token -> when it began
  const asked = new Map(); // address -> how often it was requested
  let changedAt = 0;
  let depth = 0;

  const touch = () => {
    changedAt = now();
  };
  const observer = new MutationObserver(touch);
  observer.observe(document, { childList: true, characterData: true, subtree: true });

  const wrap = (owner, name, apply) => {
    owner[name] = new Proxy(owner[name], { apply });
  };

  for (const name of ["setTimeout", "setInterval"]) {
    wrap(window, name, (native, _, [callback, delay, ...rest]) => {
      const level = depth + 1;
      const run = function (...values) {
        timers.delete(id);
        depth = level;
        try {
          return callback.apply(this, values);
        } finally {
          depth = 0;
        }
      };
      const id = native.call(window, typeof callback === "function" ? run : callback, delay, ...rest);
      const wait = Number(delay) || 0;
      if (wait > TIMER_MS || level > CHAIN) return id;
      timers.set(id, now() + wait);
      // Code given as a string can't be wrapped, so a second timer marks when it has run.
      if (typeof callback !== "function") later(() => timers.delete(id), wait);
      return id;
    });
  }
  for (const name of ["clearTimeout", "clearInterval"]) {
    wrap(window, name, (native, _, [id]) => {
      timers.delete(id);
      return native.call(window, id);
    });
  }

  const begin = (address) => {
    // The same address again and again is a poll or a beacon, whatever time stamp it carries.
    const path = String(address).replace(/\d{10,}/g, "");
    asked.set(path, (asked.get(path) ?? 0) + 1);
    if (asked.get(path) > CHAIN) return () => {};
    const token = {};
    requests.set(token, now());
    return () => {
      requests.delete(token);
      touch();
    };
  };
  const track = (promise, address) => {
    const end = begin(address);
    promise.then(end, end);
    return promise;
  };
  wrap(window, "fetch", (native, _, values) =>
    track(native.apply(window, values), `${values[0]?.url ?? values[0]} ${values[1]?.body ?? ""}`),
  );
  for (const name of ["json", "text", "arrayBuffer", "blob"]) {
    wrap(Response.prototype, name, (native, response) => track(native.call(response), `body ${response.url}`));
  }
  const addresses = new WeakMap();
  wrap(XMLHttpRequest.prototype, "open", (native, request, values) => {
    addresses.set(request, values[1]);
    return native.apply(request, values);
  });
  wrap(XMLHttpRequest.prototype, "send", (native, request, values) => {
    request.addEventListener("loadend", begin(`${addresses.get(request)} ${values[0] ?? ""}`), { once: true });
    return native.apply(request, values);
  });

  const isEmpty = () => (document.body?.innerText.trim().length ?? 0) < EMPTY_CHARS;
  const refreshAt = () => {
    const seconds = parseFloat(document.querySelector('meta[http-equiv="refresh" i]')?.content);
    return seconds * 1000 <= TIMER_MS ? seconds * 1000 + REQUEST_MS : 0;
  };

  const patience = () => {
    const time = now();
    if (document.readyState === "loading") return POLL_MS;
    if (time > BUSY_MS && !isEmpty()) return 0;
    if (document.readyState !== "complete" || time < refreshAt()) return POLL_MS;
    if (!document.scripts.length && !timers.size && !requests.size) return 0;
    const begun = [...requests.values()];
    if (begun.some((at) => time - at < REQUEST_MS) || (begun.length && isEmpty())) return POLL_MS;
    if (timers.size) return Math.min(Math.max(Math.min(...timers.values()) - time, POLL_MS), 500);
    return Math.max(0, Math.ceil(changedAt + QUIET_MS - time));
  };

  Object.defineProperty(window, "__citecrawl", { value: Object.freeze({ patience }) });
})();
