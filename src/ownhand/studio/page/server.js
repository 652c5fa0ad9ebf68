// Talking to the studio's server.
import { $ } from "./page.js";

const MOST_UPLOAD = 100e6;
let running = 0;

export async function ask(path, body) {
  const json = body !== undefined && !(body instanceof FormData);
  const sending = json ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : { body };
  const response = await fetch(`api/${path}`, { method: body === undefined ? "GET" : "POST", ...sending }).catch(() => {
    throw new Error("The studio has stopped. Start it again with: ownhand studio");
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

// Starts long work, shows its progress, and gives its result.
export async function job(title, path, body) {
  const [label, bar] = $("busy").children;
  running++;
  $("busy").hidden = false;
  $("notice").hidden = true;
  label.textContent = `${title}…`;
  bar.removeAttribute("value");
  try {
    const { job } = await get(path, body);
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, 150));
      const { result, progress } = await get(`jobs/${job}`);
      if (result) return result;
      const [step, done, total] = progress;
      if (+total) [label.textContent, bar.value] = [`${title}: ${step.toLowerCase()}`, done / total];
    }
  } finally {
    $("busy").hidden = --running === 0;
  }
}

// The hands, and which one is in use.
export const shelf = {
  hands: [],
  get own() { return this.hands.filter((hand) => hand.own); },
  get chosen() { return this.hands.find((hand) => hand.key === localStorage.hand) ?? this.own[0] ?? this.hands.find((hand) => hand.key === "everyday"); },
  choose(key) { localStorage.hand = key; },
  async refresh() { this.hands = await get("hands"); },
  preview: (hand) => `api/hands/${hand.key}/preview.svg${hand.own ? `?${Date.now()}` : ""}`,
};
