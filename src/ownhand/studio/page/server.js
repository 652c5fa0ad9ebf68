// Talking to the studio's server.
import { $ } from "./page.js";

const MOST_UPLOAD = 100e6;
const POLL_MS = 150;
let running = 0;

export async function ask(path, body) {
  const json = body !== undefined && !(body instanceof FormData);
  const sending = json ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : { body };
  const response = await fetch(`api/${path}`, { method: body === undefined ? "GET" : "POST", ...sending }).catch(() => {
    throw new Error("The studio has stopped. Start it again as you did before.");
  });
  if (response.ok) return response;
  throw new Error((await response.json().catch(() => ({}))).error ?? "Something went wrong. The terminal has the details.");
}

export const get = async (path, body) => (await ask(path, body)).json();

export function form(fields, name, files) {
  if (files.reduce((sum, file) => sum + file.size, 0) > MOST_UPLOAD) throw new Error("That is over 100 MB. Send fewer or smaller files.");
  const data = new FormData();
  for (const [key, value] of Object.entries(fields)) data.append(key, value);
  for (const file of files) data.append(name, file);
  return data;
}

// This tab's unfinished jobs, as titles by id. They are in its session storage, to outlast a reload.
const unfinished = JSON.parse(sessionStorage.jobs ?? "{}");
let leaving = false; // a reload cuts off the polling, which is not the end of a job
addEventListener("beforeunload", () => {
  leaving = true;
  setTimeout(() => (leaving = false), 1000);
});

// Shows the progress of the job that `starting` resolves to, and gives its result.
async function follow(title, starting) {
  const [label, bar] = $("busy").children;
  running++;
  $("busy").hidden = false;
  label.textContent = `${title}…`;
  bar.removeAttribute("value");
  let id;
  try {
    id = (await starting).job;
    unfinished[id] = title;
    sessionStorage.jobs = JSON.stringify(unfinished);
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      const { result, progress } = await get(`jobs/${id}`);
      if (result?.hand) dispatchEvent(new Event("handchange"));
      if (result) return result;
      const [step, done, total] = progress;
      if (Number(total)) {
        label.textContent = `${title}: ${step.toLowerCase()}`;
        bar.value = done / total;
      }
    }
  } finally {
    delete unfinished[id];
    if (!leaving) sessionStorage.jobs = JSON.stringify(unfinished);
    $("busy").hidden = --running === 0;
  }
}

// Starts long work, shows its progress, and gives its result.
export function job(title, path, body) {
  $("notice").hidden = true;
  return follow(title, get(path, body));
}

// Follows the jobs that were under way before a reload. Gives a promise of the title and result of each.
export function resumeJobs() {
  return Object.entries(unfinished).map(async ([id, title]) => ({ title, result: await follow(title, { job: id }) }));
}

// The hands, and the one that this tab used last.
export const shelf = {
  hands: [],
  saving: null, // settles once the corrections that were sent have ended
  get own() { return this.hands.filter((hand) => hand.own); },
  get chosen() { return this.find(sessionStorage.hand) ?? this.own[0] ?? this.find("everyday"); },
  find(key) { return this.hands.find((hand) => hand.key === key); },
  choose(key) { sessionStorage.hand = key; },
  async refresh() { this.hands = await get("hands"); },
  preview: (hand) => `api/hands/${hand.key}/preview.svg${hand.own ? `?${Date.now()}` : ""}`,
};
