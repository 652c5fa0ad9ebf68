// A canvas to write on. A stroke is a list of points, each with x, y and pressure.
// The pad's unit is a CSS pixel, unless it has to shrink to show ink that was written on a wider screen.

const PALM = 45; // CSS pixels: a wider touch is no fingertip
const RULE_PITCH = 90;
const FIRST_RULE = 64;
const OVERRUN = 60; // a stroke may run so far off the pad without shrinking it
// The boxes for a single character. studio/work/teaching.py reads them.
const BOX = { count: 3, width: 110, height: 160, baseline: 110, xHeight: 32, capital: 61 };

export class Pad {
  #strokes = [];
  #hasBoxes = false;
  #scale = 1;
  #writing = null;
  #hasSeenPen = false;

  // `onstroke` is called with each finished stroke. It is for the caller to `show` it.
  constructor(canvas, onstroke) {
    this.canvas = canvas;
    this.onstroke = onstroke;
    new ResizeObserver(() => this.#draw()).observe(canvas);
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("pointercancel", (event) => event.pointerId === this.#writing?.id && this.#abandon());
  }

  show(strokes, hasBoxes) {
    this.#strokes = strokes;
    this.#hasBoxes = hasBoxes;
    this.#draw();
  }

  #down(event) {
    if (event.pointerType === "pen") {
      this.#hasSeenPen = true;
      if (this.#writing?.isTouch) this.#abandon(); // the palm landed first
    }
    const isTouch = event.pointerType === "touch";
    if (this.#writing || event.button || (isTouch && (this.#hasSeenPen || event.width > PALM))) return;
    this.#writing = { id: event.pointerId, isTouch, stroke: [] };
    if (event.isTrusted) this.canvas.setPointerCapture(event.pointerId);
    document.activeElement.blur(); // a stylus leaves the focus where it was, and Undo would go to that field
    this.#move(event);
  }

  #move(event) {
    if (event.pointerId !== this.#writing?.id) return;
    const { left, top } = this.canvas.getBoundingClientRect();
    const { stroke } = this.#writing;
    const moves = event.getCoalescedEvents?.() ?? [];
    for (const move of moves.length ? moves : [event]) {
      const pressure = move.pressure || (stroke.at(-1)?.[2] ?? 0.5);
      const point = [(move.clientX - left) / this.#scale, (move.clientY - top) / this.#scale, pressure];
      stroke.push(point.map((number) => Math.round(100 * number) / 100));
      this.#drawSegment(stroke, stroke.length - 1);
    }
  }

  #up(event) {
    if (event.pointerId !== this.#writing?.id) return;
    const { stroke } = this.#writing;
    this.#writing = null;
    this.onstroke(stroke);
  }

  #abandon() {
    this.#writing = null;
    this.#draw();
  }

  #drawLine(x0, y0, x1, y1, lineWidth, strokeStyle) {
    const pen = Object.assign(this.canvas.getContext("2d"), { lineWidth, strokeStyle, lineCap: "round" });
    pen.beginPath();
    pen.moveTo(x0, y0);
    pen.lineTo(x1 + 0.01, y1); // a line of no length would not show
    pen.stroke();
  }

  #drawSegment(stroke, index) {
    const [x0, y0] = stroke[Math.max(index - 1, 0)];
    const [x1, y1, pressure] = stroke[index];
    this.#drawLine(x0, y0, x1, y1, 0.8 + 3 * pressure, "#233a80");
  }

  #drawGuides(width, height) {
    const rule = (y, right, colour) => this.#drawLine(0, y, right, y, 1, colour);
    if (!this.#hasBoxes) {
      for (let y = FIRST_RULE; y < height; y += RULE_PITCH) rule(y, width, "#b8c8e2");
      return;
    }
    const right = BOX.count * BOX.width;
    for (const y of [BOX.baseline, BOX.height]) rule(y, right, "#7f93b8");
    for (const rise of [BOX.xHeight, BOX.capital]) rule(BOX.baseline - rise, right, "#d5deee");
    for (let x = BOX.width; x <= right; x += BOX.width) this.#drawLine(x, 0, x, BOX.height, 1, "#7f93b8");
  }

  #scaleFor(width, height) {
    const { right, bottom } = boundsOf(this.#strokes);
    const boxesWidth = this.#hasBoxes ? BOX.count * BOX.width : 0;
    const isInView = right < width + OVERRUN && bottom < height + OVERRUN && boxesWidth <= width;
    return isInView ? 1 : Math.min(width / Math.max(right, boxesWidth), height / Math.max(bottom, 1));
  }

  #draw() {
    const { canvas } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width) return; // its screen is hidden
    if (!this.#writing) this.#scale = this.#scaleFor(width, height);
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    canvas.getContext("2d").scale(devicePixelRatio * this.#scale, devicePixelRatio * this.#scale);
    this.#drawGuides(width / this.#scale, height / this.#scale);
    for (const stroke of [...this.#strokes, this.#writing?.stroke ?? []])
      stroke.forEach((_, index) => this.#drawSegment(stroke, index));
  }
}

export function boundsOf(strokes) {
  const bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x, y] of strokes.flat()) {
    bounds.left = Math.min(bounds.left, x);
    bounds.top = Math.min(bounds.top, y);
    bounds.right = Math.max(bounds.right, x);
    bounds.bottom = Math.max(bounds.bottom, y);
  }
  return bounds;
}
