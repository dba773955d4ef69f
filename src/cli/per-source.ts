import { InputError } from "../core/errors.js";

export const NAMED = /^([\p{L}_$][\p{L}\p{N}_$.-]*)=(.*)$/su;

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** A repeated flag's values by source. A value without a name goes to every source that has none of its own. */
export function bySource(
  flag: string,
  texts: readonly string[],
  sources: readonly string[],
  isNamed = (_text: string): boolean => true,
): Map<string, string> {
  const values = new Map<string | undefined, string>();
  for (const text of texts) {
    const [, name, value = text] = (isNamed(text) && NAMED.exec(text)) || [];
    if (values.has(name))
      throw new InputError(`${flag} is given twice${name ? ` for ${name}` : "; write name=VALUE for each source"}`);
    if (name !== undefined && !sources.includes(name)) {
      throw new InputError(
        `${flag} names the source ${name}, which is unused: the strategy's sources are ${sources.join(", ")}`,
      );
    }
    values.set(name, value);
  }
  const resolved = sources.map((source) => [source, values.get(source) ?? values.get(undefined)] as const);
  return new Map(resolved.filter((entry): entry is [string, string] => entry[1] !== undefined));
}
