// Documents that the server keeps, and that are saved as they change.
import { Conflict, merged } from "./merging.js";
import { clearErrors, notify, showError, showSaving } from "./notices.js";
import { ask, form, get, tellOtherTabs, whenToldOf } from "./server.js";
import { UndoHistory } from "./undo.js";

const NOT_SAVED = "Not saved yet.";
const SAVE_DELAY_MS = 250; // so that a keystroke is previewed first
const RETRY_MS = 2000;
const PAUSE_MS = 1000; // edits of one kind that follow each other sooner are undone together

export const listed = (kind) => get(`documents?kind=${kind}`);

export async function setDeleted(id, deleted) {
  await ask(`documents/${id}/bin`, { deleted });
  tellOtherTabs("documents");
}

// The document of one kind that this tab has open. Nothing is saved until it is changed.
// Its `content` is never changed in place, so an old one can be kept for merging and undoing.
// It fires "replace" when the content changes other than by `change`, and "list" when its id or title does.
export class SavedDocument extends EventTarget {
  id = null;
  content = null;
  history = new UndoHistory();
  #base = null; // the content that has `#version`
  #version = 0;
  #listedAs = "";
  #isChanged = false;
  #hasFailed = false;
  #saving = null;
  #timer = null;
  #lastEdit = null;
  #release = () => {};

  // `blank(isFirst)` gives the content of a new document, and `titleOf(content)` its name in lists.
  // `resumable(documents)` gives those that a new tab may take up, best first.
  // `upgraded(content)` fills in what an earlier release did not save.
  constructor(kind, { blank, titleOf, resumable = (all) => all.slice(0, 1), upgraded = (content) => content }) {
    super();
    Object.assign(this, { kind, blank, titleOf, resumable, upgraded });
    whenToldOf("documents", (id) => id === this.id && this.refresh());
    document.addEventListener("visibilitychange", () => this.saved());
  }

  get isUnsaved() {
    return this.#isChanged || this.#saving !== null;
  }

  // Without an id, it stays with the open document, or else resumes one that no other tab has open, or else starts one.
  async open(id, { keepHistory = false } = {}) {
    await this.saved();
    if (this.#isChanged) return showError("This is not saved yet, so it stays open");
    const all = await listed(this.kind);
    const isBinned = (wanted) => all.some((one) => one.id === wanted && one.deleted);
    id ||= (isBinned(this.id) ? null : this.id) ?? (await this.#firstFree(all)) ?? crypto.randomUUID();
    if (isBinned(id)) await setDeleted(id, false);
    const { content, version } = await get(`documents/${encodeURIComponent(id)}`);
    if (this.isUnsaved) return; // the user has gone on with the open one meanwhile
    if (id !== this.id && !keepHistory) this.history.clear();
    const unsaved = id === this.id && !this.#version ? this.content : this.blank(all.length === 0);
    this.#hold(id);
    this.#replace(content ? this.upgraded(content) : unsaved, version);
  }

  // Takes up what another tab has saved, unless there are changes here. Those are merged as they are saved.
  async refresh() {
    const { id } = this;
    if (!id) return;
    const { content, version } = await get(`documents/${id}`);
    if (id === this.id && version > this.#version && !this.isUnsaved) this.#replace(this.upgraded(content), version);
  }

  #replace(content, version) {
    this.content = this.#base = content;
    this.#version = version;
    this.#lastEdit = null;
    this.#listedAs = "";
    this.dispatchEvent(new Event("replace"));
    this.dispatchEvent(new Event("list"));
  }

  // An edit that can be undone. A run of edits with the same `run` name, such as typing, is undone as one.
  change(changes, run = null) {
    const last = this.#lastEdit;
    const goesOn = run && last?.run === run && performance.now() - last.time < PAUSE_MS;
    const edit = goesOn ? last : { before: this.content, run };
    this.note(changes);
    this.#lastEdit = Object.assign(edit, { after: this.content, time: performance.now() });
    if (!goesOn) this.history.add(this.#stepBack(edit));
  }

  // A change that Undo passes over.
  note(changes) {
    this.content = { ...this.content, ...changes };
    this.#lastEdit = null;
    this.#isChanged = true;
    if (!this.#hasFailed) showSaving(this, "saving");
    this.#saveAfter(SAVE_DELAY_MS);
  }

  #saveAfter(milliseconds) {
    this.#timer ??= setTimeout(() => {
      this.#timer = null;
      this.saved();
    }, milliseconds);
  }

  // Undoing is a merge too, so it leaves alone whatever else has changed since.
  #stepBack(edit) {
    return () => {
      this.note(merged(edit.after, edit.before, this.content));
      this.dispatchEvent(new Event("replace"));
      return this.#stepBack({ before: edit.after, after: edit.before });
    };
  }

  // Keeps a file with the document, and gives the name that the server knows it by.
  attach(file) {
    return get(`documents/${this.id}/files`, form({}, "file", [file]));
  }

  // Resolves once all changes are saved, or saving has failed and will be tried again.
  async saved() {
    if (this.#isChanged) this.#saving ??= this.#saveAll();
    await this.#saving;
  }

  async #saveAll() {
    try {
      while (this.#isChanged) await this.#save();
      if (this.#hasFailed) clearErrors(NOT_SAVED);
      this.#hasFailed = false;
    } catch (error) {
      if (!this.#hasFailed) showError(`${NOT_SAVED} ${error.message}`);
      this.#isChanged = this.#hasFailed = true;
      this.#saveAfter(RETRY_MS);
    }
    this.#saving = null;
    showSaving(this, this.#hasFailed ? "failed" : "saved");
  }

  async #save(asCopy = false) {
    const { kind, content } = this;
    const title = this.titleOf(content);
    this.#isChanged = false;
    const edit = { kind, title, content, seen: this.#version, as_copy: asCopy };
    const { id, version, latest } = await get(`documents/${this.id}`, edit);
    if (latest) return this.#mergeWith(latest);
    this.#base = content;
    this.#version = version;
    this.#hold(id);
    tellOtherTabs("documents", id);
    if (this.#listedAs !== id + title) this.dispatchEvent(new Event("list"));
    this.#listedAs = id + title;
  }

  async #mergeWith(latest) {
    try {
      const theirs = this.upgraded(latest.content);
      this.content = merged(this.#base, this.content, theirs);
      this.#base = theirs;
      this.#version = latest.version;
      this.#isChanged = true;
      this.dispatchEvent(new Event("replace"));
    } catch (error) {
      if (!(error instanceof Conflict)) throw error;
      await this.#save(true);
      this.dispatchEvent(new Event("replace"));
      notify("The same thing was changed in another tab. Both are kept, and you are now in your own copy.");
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
