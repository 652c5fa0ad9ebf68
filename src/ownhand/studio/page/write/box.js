// The box to write in, as it is drawn, moved and resized on the page. It is left, top, width and height in millimetres.
import { placeAt, shareAt } from "../core/dom.js";

const LEAST_SIDE = 8; // mm; a smaller drag was a click

const between = (low, value, high) => Math.max(low, Math.min(high, value));
const spanning = ([x0, y0], [x1, y1]) => [Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)];

export class BoxTool {
  #box = null;
  #page = [1, 1];

  // `parts` are those of the sheet. `onchange` is called with the box at the end of each drag.
  constructor({ paper, drawing, box, mover, sizer, boxTool }, onchange) {
    Object.assign(this, { paper, drawing, outline: box, button: boxTool, onchange });
    boxTool.onclick = () => this.#setDrawing(drawing.hidden);
    drawing.onpointerdown = (event) => this.#drag(event, spanning);
    sizer.onpointerdown = (event) => {
      const corner = this.#box.slice(0, 2);
      this.#drag(event, (_, to) => spanning(corner, to));
    };
    mover.onpointerdown = (event) => {
      const [left, top, width, height] = this.#box;
      const [pageWidth, pageHeight] = this.#page;
      const moved = ([x0, y0], [x, y]) => [
        between(0, left + x - x0, pageWidth - width),
        between(0, top + y - y0, pageHeight - height),
        width,
        height,
      ];
      this.#drag(event, moved);
    };
  }

  // `isOffered` is false where the page shown is not the one that a box is measured on.
  show(box, page, isOffered) {
    this.#box = isOffered ? box : null;
    this.#page = page;
    this.button.hidden = !isOffered;
    this.#place(this.#box);
  }

  #setDrawing(isDrawing) {
    this.drawing.hidden = !isDrawing;
    this.button.ariaPressed = String(isDrawing);
  }

  #place(box) {
    this.outline.hidden = !box;
    if (box)
      placeAt(
        this.outline,
        box.map((length, side) => length / this.#page[side % 2]),
      );
  }

  // `boxFor(from, to)` gives the box for a drag between two points of the page.
  #drag(start, boxFor) {
    const { target } = start;
    const pointOf = (event) => shareAt(event, this.paper).map((share, axis) => between(0, share, 1) * this.#page[axis]);
    const boxAt = (event) => boxFor(pointOf(start), pointOf(event)).map((length) => Math.floor(2 * length) / 2);
    target.setPointerCapture(start.pointerId);
    target.onpointermove = (event) => this.#place(boxAt(event));
    target.onpointerup = target.onpointercancel = (event) => {
      target.onpointermove = target.onpointerup = target.onpointercancel = null;
      const box = boxAt(event);
      if (event.type === "pointercancel" || Math.min(box[2], box[3]) < LEAST_SIDE) return this.#place(this.#box);
      this.#setDrawing(false);
      this.onchange(box);
    };
  }
}
