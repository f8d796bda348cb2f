// Keys go by their place on the keyboard. The page's buttons press them too, for touch screens.
const down = new Set<string>();

addEventListener("keydown", (event) => down.add(event.code));
addEventListener("keyup", (event) => down.delete(event.code));
addEventListener("blur", () => down.clear());
for (const button of document.querySelectorAll("button")) {
  const send = (type: string): boolean => dispatchEvent(new KeyboardEvent(type, { code: button.value }));
  button.onpointerdown = () => send("keydown");
  button.onpointerup = button.onpointerleave = () => send("keyup");
}

export const held = (code: string): boolean => down.has(code);

/** -1, 0 or 1. */
export const axis = (less: string, more: string): number => Number(held(more)) - Number(held(less));

export function onKey(code: string, act: () => void): void {
  addEventListener("keydown", (event) => {
    if (event.code === code && !event.repeat && !event.ctrlKey && !event.metaKey) act();
  });
}
