type Name = "token" | "theme" | "text-step" | "name" | `link.${string}` | `draft.${string}`;

// Servers behind one proxy share an origin, so the path is part of the key.
const key = (name: Name): string => `icode.v1.${name}:${new URL(".", location.href).pathname}`;

export function recall(name: Name): string | undefined {
  try {
    return localStorage.getItem(key(name)) ?? undefined;
  } catch {
    return undefined;
  }
}

/** An empty value is forgotten. */
export function remember(name: Name, value: string): void {
  try {
    if (value) localStorage.setItem(key(name), value);
    else localStorage.removeItem(key(name));
  } catch {
    // Storage is blocked or full. The page works without it, until it is reloaded.
  }
}
