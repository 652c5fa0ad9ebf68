// Long work. The server lists it, so every tab shows it, also after a reload. Just one tab deals with a job's end:
// the one that holds its lock, which is the tab that started it for as long as that is open.
import { $, make, setText } from "./dom.js";
import { save } from "./files.js";
import { clearErrors, notify, showError } from "./notices.js";
import { ask, get, oneAtATime, tellOtherTabs, whenToldOf } from "./server.js";

const POLL_MS = 250;
const endings = { file: saveFile };
const claimed = new Set();
const rows = new Map();
const started = JSON.parse(sessionStorage.jobs ?? "{}"); // titles by id, to tell of a job that a restart has ended
const listings = new EventTarget();
let jobs = [];
let timer = null;

const isUnderWay = (job) => job.state === "waiting" || job.state === "running";
export const underWay = () => jobs.filter(isUnderWay);

// `act` is called with each job of that kind that ends well.
export function whenDone(kind, act) {
  endings[kind] = act;
}

export async function saveFile({ id, result }) {
  save(await (await ask(`jobs/${id}/file`)).blob(), result.name);
}

export async function startJob(path, body) {
  clearErrors();
  const sending = make("div", { class: "notice" }, "Sending…", make("progress", { "aria-label": "Sending" }));
  $("busy").append(sending);
  try {
    const { job } = await get(path, body);
    remember(job, "The work");
    claim(job);
    await poll();
    tellOtherTabs("jobs");
  } finally {
    sending.remove();
  }
}

export async function resumeJobs() {
  Object.keys(started).forEach(claim);
  await poll();
}

function remember(id, title) {
  if (title) started[id] = title;
  else delete started[id];
  sessionStorage.jobs = JSON.stringify(started);
}

const poll = oneAtATime(async () => {
  clearTimeout(timer);
  const asked = performance.now();
  const listing = await get("jobs").catch(() => null); // if the studio has stopped, it may be started again
  if (listing) {
    jobs = listing;
    for (const job of jobs) {
      if (started[job.id]) remember(job.id, job.title);
      claim(job.id);
    }
    draw();
    listings.dispatchEvent(new CustomEvent("listing", { detail: asked }));
    dispatchEvent(new Event("jobchange"));
  }
  if (claimed.size) timer = setTimeout(poll, POLL_MS);
});

// The job as it ended, or undefined if it is listed no more. A listing that was asked for earlier may not have it yet.
async function endOf(id) {
  const since = performance.now();
  for (;;) {
    const { detail: asked } = await new Promise((resolve) =>
      listings.addEventListener("listing", resolve, { once: true }),
    );
    const job = jobs.find((one) => one.id === id);
    if (asked >= since && !(job && isUnderWay(job))) return job;
  }
}

async function claim(id) {
  if (claimed.has(id)) return;
  claimed.add(id);
  const job = await navigator.locks.request(`job ${id}`, async () => {
    const ended = await endOf(id);
    if (ended) await ask(`jobs/${id}/dismiss`, {});
    return ended;
  });
  const title = started[id];
  remember(id, null);
  claimed.delete(id);
  if (job) tellOtherTabs("jobs", id);
  if (job?.state === "done") await endings[job.kind]?.(job);
  else if (job?.state === "failed") showError(job.error);
  else if (job) notify(`${job.title} was cancelled`);
  else if (title) showError(`${title} was cut short when the studio stopped; start it again`);
}

function rowOf(job) {
  const cancel = make(
    "button",
    { onclick: () => ((cancel.disabled = true), ask(`jobs/${job.id}/cancel`, {})) },
    "Cancel",
  );
  const row = make("div", { class: "notice" }, make("span"), make("progress", { "aria-label": job.title }), cancel);
  $("busy").append(row);
  rows.set(job.id, row);
  return row;
}

// The running job has a row. Those that wait are only counted, since there may be a folder of them.
function draw() {
  const [job, ...waiting] = underWay();
  for (const [id, row] of rows) {
    if (id === job?.id) continue;
    row.remove();
    rows.delete(id);
  }
  if (!job) return;
  const [label, bar] = (rows.get(job.id) ?? rowOf(job)).children;
  const step = job.step && !job.title.startsWith(job.step) ? `: ${job.step.toLowerCase()}` : "";
  const more = waiting.length ? ` (${waiting.length} more to come)` : "";
  setText(label, `${job.title}${step}…${more}`);
  if (Number(job.total)) bar.value = job.done / job.total;
  else bar.removeAttribute("value");
}

whenToldOf("jobs", (ended) => {
  if (ended) remember(ended, null);
  poll();
});
