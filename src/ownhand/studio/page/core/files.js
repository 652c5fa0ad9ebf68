// Taking files from the user, and giving them files.
import { make } from "./dom.js";

const LINK_MS = 60000; // that a browser is given to save a file

export function save(blob, name) {
  const link = make("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), LINK_MS);
}

// Calls `take` with the files that are chosen in `input`, or dropped on `area`.
export function acceptFiles(area, input, take) {
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) take(files);
  });
  area?.addEventListener("dragover", (event) =>
    area.classList.toggle("over", event.dataTransfer.types.includes("Files")),
  );
  area?.addEventListener("dragleave", () => area.classList.remove("over"));
  area?.addEventListener("drop", (event) => {
    area.classList.remove("over");
    if (event.dataTransfer.files.length) take([...event.dataTransfer.files]);
  });
}

// A file that misses its area must not replace the page.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
