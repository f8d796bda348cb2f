// As much of the browser as storage uses, spelled out so that the library compiles without the DOM's types.

export interface IdbRequest<Result> {
  readonly result: Result;
  readonly error: unknown;
  onsuccess: () => void;
  onerror: () => void;
}

export interface IdbStore {
  get(key: string): IdbRequest<unknown>;
  getAllKeys(): IdbRequest<unknown[]>;
  put(value: unknown, key: string): void;
}

export interface IdbDatabase {
  readonly objectStoreNames: { contains(name: string): boolean };
  onclose: () => void;
  onversionchange: () => void;
  close(): void;
  createObjectStore(name: string): void;
  transaction(
    store: string,
    mode: "readonly" | "readwrite",
    options: { durability: "strict" },
  ): { readonly error: unknown; oncomplete: () => void; onabort: () => void; objectStore(name: string): IdbStore };
}

export interface PageEvent {
  readonly type: string;
  preventDefault(): void;
}

interface Browser {
  readonly indexedDB?: { open(name: string): IdbRequest<IdbDatabase> & { onupgradeneeded: () => void } };
  /** Reading it throws where storage is blocked, and a worker has none. */
  readonly localStorage: {
    getItem(key: string): string | null;
    setItem(key: string, value: string): void;
    removeItem(key: string): void;
  };
  readonly document?: { readonly visibilityState: string };
  readonly crypto: { getRandomValues(words: Uint32Array): Uint32Array };
  addEventListener(type: string, listener: (event: PageEvent) => void): void;
  removeEventListener(type: string, listener: (event: PageEvent) => void): void;
}

export const browser = globalThis as unknown as Browser;

export function resultOf<Result>(request: IdbRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = (): void => resolve(request.result);
    request.onerror = (): void => reject(request.error);
  });
}
