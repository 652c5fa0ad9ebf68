// Talking to the studio's server, and to its other tabs.

export const STOPPED = "The studio has stopped. Start it again as you did before.";
const MOST_UPLOAD = 100e6; // bytes
const RECONNECT_MS = 2000;
let reconnecting = null;

// Asks until the studio answers again, and then tells the screen, which may have missed an update.
function reconnect() {
  reconnecting ??= setInterval(async () => {
    if (!(await fetch("api/jobs").catch(() => null))) return;
    clearInterval(reconnecting);
    reconnecting = null;
    dispatchEvent(new Event("reconnect"));
  }, RECONNECT_MS);
}

// Without a `body` it is a GET. A refusal is thrown, with the server's message.
export async function ask(path, body) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const sending = isJson ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : { body };
  const response = await fetch(`api/${path}`, { method: body === undefined ? "GET" : "POST", ...sending }).catch(() => {
    reconnect();
    throw new Error(STOPPED);
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? "Something went wrong. The terminal has the details.");
}

export const get = async (path, body) => (await ask(path, body)).json();

export function form(fields, name, files) {
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (size > MOST_UPLOAD) throw new Error("That is over 100 MB. Send fewer or smaller files.");
  const data = new FormData();
  for (const [key, value] of Object.entries(fields)) data.append(key, value);
  for (const file of files) data.append(name, file);
  return data;
}

// Gives a function that runs `work` one call at a time. Calls that come meanwhile are merged, by `combine`, into one.
export function oneAtATime(work, combine = (waiting, next) => ({ ...waiting, ...next })) {
  let waiting = null;
  let running = null;
  async function run() {
    try {
      while (waiting) {
        const request = waiting;
        waiting = null;
        await work(request);
      }
    } finally {
      running = null;
    }
  }
  return (request = {}) => {
    waiting = waiting ? combine(waiting, request) : request;
    return (running ??= run());
  };
}

// A tab says here what it has changed: "documents", "hands" or "jobs".
const otherTabs = new BroadcastChannel("studio");
export const tellOtherTabs = (topic, about) => otherTabs.postMessage({ topic, about });

export function whenToldOf(topic, act) {
  otherTabs.addEventListener("message", ({ data }) => data.topic === topic && act(data.about));
}
