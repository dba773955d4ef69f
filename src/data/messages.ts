/** A file's own text, short enough for a one-line message. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

export function listed(texts: readonly string[]): string {
  return texts.slice(0, 8).map(quoted).join(", ") + (texts.length > 8 ? ", …" : "");
}
