// Files into and out of the page.
import { button, h } from "./dom.js";

export function acceptDrops(element: HTMLElement, onFiles: (files: File[]) => void): void {
  const listen = (type: "dragover" | "dragleave" | "drop") => {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      element.classList.toggle("dropping", type === "dragover");
      if (type === "drop") onFiles([...event.dataTransfer.files]);
    };
    element.addEventListener(type, listener, { capture: true });
  };
  (["dragover", "dragleave", "drop"] as const).forEach(listen);
}

/** A browser would leave the page, and its text, to show a file that is dropped anywhere else. */
export function ignoreStrayDrops(): void {
  for (const type of ["dragover", "drop"] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.dataTransfer.dropEffect = "none";
    });
  }
}

export function fileButton(text: string, onFiles: (files: File[]) => void): HTMLButtonElement {
  const input = h("input", { type: "file", multiple: true });
  input.onchange = () => {
    const files = [...input.files!];
    input.value = "";
    if (files.length > 0) onFiles(files);
  };
  return button(text, () => input.click());
}

export function saveButton(name: string, file: () => File, text = name): HTMLButtonElement {
  const click = () => {
    const href = URL.createObjectURL(file());
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return h("button", { type: "button", class: "save", "aria-label": `Download ${name}`, click }, text);
}
