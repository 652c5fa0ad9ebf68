// Undo and redo. A step is a function that takes an edit back, and returns the step that would do it again.

export class UndoHistory {
  #done = [];
  #undone = [];
  #moving = Promise.resolve();

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  add(step) {
    this.#done.push(step);
    this.#undone.length = 0;
    announce();
  }

  // For an edit that turned out not to be made, or that was taken back out of turn.
  remove(step) {
    if (this.#done.includes(step)) this.#done.splice(this.#done.indexOf(step), 1);
    announce();
  }

  clear() {
    this.#done.length = this.#undone.length = 0;
    announce();
  }

  undo() {
    return this.#move(this.#done, this.#undone);
  }

  redo() {
    return this.#move(this.#undone, this.#done);
  }

  // Steps take turns. One that is refused is forgotten, so that those before it can still be reached.
  #move(from, to) {
    const moved = this.#moving.then(async () => {
      if (from.length) to.push(await from.pop()());
    });
    this.#moving = moved.then(announce, announce);
    return moved;
  }
}

// The step for an edit that `back` takes back, and that `forth` makes again.
export function stepOf(back, forth) {
  return async () => {
    await back();
    return stepOf(forth, back);
  };
}

function announce() {
  dispatchEvent(new Event("undochange"));
}
