// What the playground remembers. Each window keeps its own, and a new window starts from the latest text of any.

/** Storage may be switched off, and then even asking for it throws. */
function attempt<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

const keyOf = (name: string): string => `windlass-playground-${name}`;

export function recall(name: string): string | undefined {
  return attempt(() => sessionStorage.getItem(keyOf(name)) ?? localStorage.getItem(keyOf(name))) ?? undefined;
}

/** For this window. Returns whether there was room. */
export function keep(name: string, text: string): boolean {
  return attempt(() => (sessionStorage.setItem(keyOf(name), text), true)) ?? false;
}

/** For new windows. Without a text they start from the sample. */
export function share(name: string, text: string | undefined): void {
  attempt(() => (text === undefined ? localStorage.removeItem(keyOf(name)) : localStorage.setItem(keyOf(name), text)));
}
