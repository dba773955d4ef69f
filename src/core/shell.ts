/** A word as a POSIX shell would need it. */
export function quoted(word: string): string {
  return /^[\w./:,%+@-][\w./:,%+@=-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** `--bar-length` for `barLength`. */
export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
