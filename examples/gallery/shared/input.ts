// Keys go by their place on the keyboard. The page's buttons press them too.
const down = new Set<string>();

addEventListener("keydown", (event) => down.add(event.code));
addEventListener("keyup", (event) => down.delete(event.code));
addEventListener("blur", () => down.clear());
for (const button of document.querySelectorAll("button")) {
  const send = (type: string): boolean => dispatchEvent(new KeyboardEvent(type, { code: button.value }));
  button.onpointerdown = () => send("keydown");
  button.onpointerup = button.onpointerleave = button.onblur = () => send("keyup");
  // A click leaves the focus where it was, so that the space bar still goes to the game.
  button.onmousedown = (event) => event.preventDefault();
  // Once tabbed to, a button is held for as long as Enter or the space bar is.
  button.onkeydown = button.onkeyup = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (event.type === "keydown") event.stopPropagation();
    if (!event.repeat) send(event.type);
  };
  // A screen reader sends only a click.
  button.onclick = ({ detail }) => {
    if (detail > 0) return;
    send("keydown");
    setTimeout(send, 150, "keyup");
  };
}

export const held = (code: string): boolean => down.has(code);

/** -1, 0 or 1. */
export const axis = (less: string, more: string): number => Number(held(more)) - Number(held(less));

export function onKey(code: string, act: () => void): void {
  addEventListener("keydown", (event) => {
    if (event.code === code && !event.repeat && !event.ctrlKey && !event.metaKey) act();
  });
}
