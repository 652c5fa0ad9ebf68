// Documents that the server keeps, and that are saved as they change.
import { addressOf, make, notify, showSaving } from "./page.js";
import { ask, get } from "./server.js";

const RETRY_MS = 2000;

export const listed = (kind) => get(`documents?kind=${kind}`);
export const restore = (id) => ask(`documents/${id}/bin`, { deleted: false });

// Opening a document takes it out of the bin, so that is all that Undo has to do.
export async function moveToBin(screen, id) {
  await ask(`documents/${id}/bin`, { deleted: true });
  notify("Moved to the bin, at the end of the list", { undo: () => (location.hash = addressOf(screen, { id })) });
}

// Lists the documents of a kind in `select`, with the bin last. If `id` is not among them, it is shown as `placeholder`.
export async function fillChooser(select, kind, id, placeholder) {
  const all = await listed(kind);
  if (!all.some((one) => one.id === id)) all.unshift({ id, title: placeholder });
  const option = (one) => make("option", { value: one.id, selected: one.id === id }, one.title);
  const binned = all.filter((one) => one.deleted).map(option);
  const bin = binned.length ? [make("optgroup", { label: "Bin (kept for a day)" }, ...binned)] : [];
  select.replaceChildren(...all.filter((one) => !one.deleted).map(option), ...bin);
}

// The document of one kind that this tab has open. Nothing is saved until it is changed.
export class SavedDocument {
  id = null;
  content = null;
  #version = 0;
  #isChanged = false;
  #saving = null;
  #retry = null;
  #release = () => {};

  // `blank(isFirst)` gives the content of a new document, and `titleOf(content)` its name in lists.
  // `resumable(documents)` gives those that a new tab may take up, best first.
  constructor(kind, { blank, titleOf, resumable, onsave }) {
    Object.assign(this, { kind, blank, titleOf, resumable, onsave });
    addEventListener("beforeunload", (event) => {
      if (this.#isChanged || this.#saving) event.preventDefault();
    });
  }

  // Without an id, it stays with the open document, or else resumes one that no other tab has open, or else starts one.
  async open(id) {
    await this.saved();
    if (this.#isChanged) return notify("This is not saved yet, so it stays open", { wrong: true });
    const all = await listed(this.kind);
    id ??= this.id ?? (await this.#firstFree(all)) ?? crypto.randomUUID();
    if (all.some((one) => one.id === id && one.deleted)) await restore(id);
    const { content, version } = await get(`documents/${encodeURIComponent(id)}`);
    if (this.#isChanged || this.#saving) return; // the user has gone on with the open one meanwhile
    this.content = content ?? (id === this.id ? this.content : this.blank(all.length === 0));
    this.#version = version;
    this.#hold(id);
  }

  // Takes up what another tab has saved, unless there are changes here.
  async refresh() {
    const id = this.id;
    const { content, version } = await get(`documents/${id}`);
    if (id !== this.id || version <= this.#version || this.#isChanged || this.#saving) return;
    this.content = content;
    this.#version = version;
  }

  change(changes = {}) {
    Object.assign(this.content, changes);
    this.#isChanged = true;
    this.saved();
  }

  // Resolves once all changes are saved, or saving has failed and will be tried again.
  async saved() {
    if (this.#isChanged) this.#saving ??= this.#save().finally(() => (this.#saving = null));
    await this.#saving;
  }

  async #save() {
    showSaving("Saving…");
    try {
      while (this.#isChanged) {
        this.#isChanged = false;
        const edit = { kind: this.kind, title: this.titleOf(this.content), content: this.content, seen: this.#version };
        const { id, version } = await get(`documents/${this.id}`, edit);
        if (id !== this.id) notify("This was changed in another tab too. Both are kept, and you are now in your own copy.");
        this.#version = version;
        this.#hold(id);
      }
      showSaving("Saved");
      this.onsave();
    } catch (error) {
      this.#isChanged = true;
      showSaving(`Not saved. ${error.message}`, { wrong: true });
      clearTimeout(this.#retry);
      this.#retry = setTimeout(() => this.saved(), RETRY_MS);
    }
  }

  // A tab holds a lock named after its document, so that others can tell that it is open.
  #hold(id) {
    if (id === this.id) return;
    this.id = id;
    this.#release();
    const released = new Promise((resolve) => (this.#release = resolve));
    navigator.locks.request(`document ${id}`, { mode: "shared" }, () => released);
  }

  async #firstFree(all) {
    const { held } = await navigator.locks.query();
    const isFree = ({ id }) => !held.some((lock) => lock.name === `document ${id}`);
    return this.resumable(all.filter((one) => !one.deleted)).find(isFree)?.id;
  }
}
