import { tell } from "./page.js";

/** Hands `open` the files that are dropped on the page or chosen in its file input, and shows why if it fails. */
export function onFiles(open: (files: File[]) => Promise<void>): void {
  const take = (files: FileList | null | undefined): void => {
    tell("");
    if (files?.length) open([...files]).catch((error: Error) => tell(error.message));
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files);
  });
  const input = document.querySelector("input") as HTMLInputElement;
  input.addEventListener("change", () => {
    take(input.files);
    input.value = "";
    // Or the space bar would open the dialog again.
    input.blur();
  });
}
