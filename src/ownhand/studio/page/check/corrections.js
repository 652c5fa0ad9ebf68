// Sending corrections to a hand. Fitting it takes seconds, so those that are made meanwhile go together.
import { showSaving } from "../core/notices.js";
import { get, oneAtATime } from "../core/server.js";
import { shelf } from "../core/shelf.js";

let unanswered = 0;
let hasFailed = false; // whether any of the corrections that overlapped was refused
let last = Promise.resolve();

export const corrections = {
  get isUnsaved() {
    return unanswered > 0;
  },

  // Resolves once those that were made so far are saved or refused.
  settled: () => last,
};

const sendWaiting = oneAtATime(
  async (waiting) => {
    for (const [key, some] of Map.groupBy(waiting, ({ key }) => key)) {
      const edits = some.map(({ edit }) => edit);
      const answers = await get(`hands/${key}/correct`, edits).catch((error) =>
        edits.map(() => ({ error: error.message })),
      );
      some.forEach(({ resolve }, index) => resolve(answers[index]));
    }
  },
  (waiting, next) => [...waiting, ...next],
);

// Gives the step that undoes the edit.
async function send(key, edit) {
  if (unanswered++ === 0) hasFailed = false;
  showSaving(corrections, "saving");
  last = new Promise((resolve) => sendWaiting([{ key, edit, resolve }]));
  const { undo, error } = await last;
  hasFailed ||= Boolean(error);
  if (--unanswered === 0) {
    showSaving(corrections, hasFailed ? "failed" : "saved");
    shelf.changed();
  }
  if (error) throw new Error(error);
  return () => send(key, undo);
}

// Makes an edit in the hand of that `key`. It is among the `steps` at once, so Undo need not wait for it.
// Gives a function that takes back just this edit, whatever has been done since.
export async function correct(key, edit, steps) {
  const sent = send(key, edit);
  const step = async () => (await sent)();
  steps.add(step);
  try {
    await sent;
  } catch (error) {
    steps.remove(step);
    throw error;
  }
  return () => {
    steps.remove(step);
    return step();
  };
}
