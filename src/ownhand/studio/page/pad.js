// A canvas to write on.

const PALM = 45; // CSS pixels: a wider touch is no fingertip

export class Pad {
  strokes = [];
  #writing = null;
  #penSeen = false;

  constructor(canvas, onchange) {
    this.canvas = canvas;
    this.onchange = onchange;
    new ResizeObserver(() => this.draw()).observe(canvas);
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("pointercancel", (event) => this.#up(event, true));
  }

  #down(event) {
    if (event.pointerType === "pen") {
      this.#penSeen = true;
      if (this.#writing?.touch) this.#up({ pointerId: this.#writing.id }, true); // the palm landed first
    }
    const touch = event.pointerType === "touch";
    if (this.#writing || event.button || (touch && (this.#penSeen || event.width > PALM))) return;
    this.#writing = { id: event.pointerId, touch };
    if (event.isTrusted) this.canvas.setPointerCapture(event.pointerId);
    this.strokes.push([]);
    this.#move(event);
  }

  #move(event) {
    if (event.pointerId !== this.#writing?.id) return;
    const { left, top } = this.canvas.getBoundingClientRect();
    const stroke = this.strokes.at(-1);
    const moves = event.getCoalescedEvents?.() ?? [];
    for (const move of moves.length ? moves : [event]) {
      stroke.push([move.clientX - left, move.clientY - top, move.pressure || (stroke.at(-1)?.[2] ?? 0.5)]);
      this.#segment(stroke, stroke.length - 1);
    }
  }

  #up(event, cancelled = false) {
    if (event.pointerId !== this.#writing?.id) return;
    this.#writing = null;
    if (cancelled) this.undo();
    this.onchange();
  }

  #segment(stroke, index) {
    const pen = this.canvas.getContext("2d");
    const [[x0, y0], [x, y, pressure]] = [stroke[Math.max(index - 1, 0)], stroke[index]];
    Object.assign(pen, { lineWidth: 0.8 + 3 * pressure, lineCap: "round", strokeStyle: "#233a80" });
    pen.beginPath();
    pen.moveTo(x0, y0);
    pen.lineTo(x + 0.01, y);
    pen.stroke();
  }

  draw() {
    this.canvas.width = this.canvas.clientWidth * devicePixelRatio;
    this.canvas.height = this.canvas.clientHeight * devicePixelRatio;
    this.canvas.getContext("2d").scale(devicePixelRatio, devicePixelRatio);
    for (const stroke of this.strokes) stroke.forEach((_, index) => this.#segment(stroke, index));
    this.onchange();
  }

  undo() {
    if (!this.#writing) this.strokes.pop();
    this.draw();
  }

  // The longer side of the box around the ink, in CSS pixels.
  get extent() {
    const points = this.strokes.flat();
    const span = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity) - values.reduce((a, b) => Math.min(a, b), Infinity);
    return Math.max(0, span(points.map(([x]) => x)), span(points.map(([, y]) => y)));
  }

  // Gives the strokes as x, y and pressure, and clears the pad.
  take() {
    this.#writing = null;
    const strokes = this.strokes.splice(0);
    this.draw();
    return strokes;
  }
}
