// The page in view, with its pager, its zoom and its box.
import { fromTemplate, make, setText } from "../core/dom.js";
import { BoxTool } from "./box.js";

const PATIENCE_MS = 500;

export const drawingOf = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;

export class Sheet {
  page = 0;
  #size = [1, 1];

  // `onturn(page)` asks for another page, and `onbox(box)` is called with a box that was dragged.
  constructor(slot, { onturn, onbox }) {
    const parts = (this.parts = fromTemplate("sheet", slot));
    this.boxTool = new BoxTool(parts, onbox);
    parts.back.onclick = () => onturn(this.page - 1);
    parts.on.onclick = () => onturn(this.page + 1);
    parts.zoom.onclick = () => this.#zoom(parts.zoom.ariaPressed !== "true");
    this.#zoom(matchMedia("(max-width: 760px)").matches); // on a phone, a whole page is too small to read
  }

  #zoom(isZoomed) {
    this.parts.zoom.ariaPressed = String(isZoomed);
    this.parts.view.classList.toggle("zoomed", isZoomed);
  }

  // The names of the layers that are drawn, which the server need not send again.
  get have() {
    return [...this.parts.ink.children].map((layer) => layer.dataset.name);
  }

  show({ layers, size_mm: size, page, pages }, settings) {
    const { ink, paper, pager, number, back, on } = this.parts;
    if (String(size) !== String(this.#size)) {
      ink.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
      paper.style.setProperty("--shape", size[0] / size[1]);
    }
    this.#size = size;
    this.page = page;
    for (const layer of [...ink.children]) if (!(layer.dataset.name in layers)) layer.remove();
    Object.entries(layers).forEach(([name, svg], index) => {
      if (!svg) return;
      const layer = make("g", { "data-name": name }, ...drawingOf(svg).children);
      if (index === 0)
        ink.prepend(layer); // the paper comes first
      else ink.append(layer);
    });
    pager.hidden = pages < 2;
    setText(number, `${page + 1} of ${pages}`);
    back.disabled = page === 0;
    on.disabled = page === pages - 1;
    paper.classList.remove("stale");
    this.boxTool.show(settings.box, size, !settings.impose && !settings.layout_file);
  }

  // Gives the result of a request for a page. If that is slow, as after a long paste, the page says so meanwhile.
  async waitFor(request) {
    const timer = setTimeout(() => (this.parts.working.hidden = false), PATIENCE_MS);
    try {
      return await request;
    } finally {
      clearTimeout(timer);
      this.parts.working.hidden = true;
    }
  }

  // For when the settings were refused, and the page in view is no longer true.
  fade() {
    this.parts.paper.classList.add("stale");
  }

  // Scrolls a zoomed page, if that is needed to show a word's box.
  reveal([, top, , height]) {
    const { view, paper } = this.parts;
    if (!view.classList.contains("zoomed")) return;
    const [wordTop, wordBottom] = [top, top + height].map((share) => paper.offsetTop + share * paper.offsetHeight);
    const isInView = wordTop > view.scrollTop && wordBottom < view.scrollTop + view.clientHeight;
    if (!isInView) view.scrollTop = (wordTop + wordBottom - view.clientHeight) / 2;
  }
}
