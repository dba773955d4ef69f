import { formatCount } from "../core/limits.js";
import type { ValueType } from "./declaration.js";

/** A number as a flag may write it, as part of a pattern that ignores case. */
export const NUMBER = String.raw`[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?`;
export const PLAIN_NUMBER = new RegExp(`^${NUMBER}$`, "i");

/** Other text stays as it is. */
export function parseNumber(text: string): number | string {
  return PLAIN_NUMBER.test(text.trim()) ? Number(text) : text;
}

/** `what` is a function, since formatting a count would slow every start. */
export function numeric(placeholder: string, what: () => string, test: (value: number) => boolean): ValueType<number> {
  return {
    placeholder,
    parse: parseNumber,
    expected: (value) => (typeof value === "number" && test(value) ? undefined : what()),
  };
}

export function finite(placeholder: string): ValueType<number> {
  return numeric(placeholder, () => "a number", Number.isFinite);
}

export function positive(placeholder: string): ValueType<number> {
  return numeric(
    placeholder,
    () => "a number above 0",
    (value) => value > 0 && value < Infinity,
  );
}

export function nonNegative(placeholder: string): ValueType<number> {
  return numeric(
    placeholder,
    () => "a number of 0 or more",
    (value) => value >= 0 && value < Infinity,
  );
}

export function whole(placeholder: string, min: number, max = Infinity): ValueType<number> {
  return numeric(
    placeholder,
    () => `a whole number from ${min}${max < Infinity ? ` to ${formatCount(max)}` : ""}`,
    (value) => Number.isInteger(value) && value >= min && value <= max,
  );
}

/** Infinity is for ever. */
export const seconds = numeric(
  "seconds",
  () => "a number of seconds above 0",
  (value) => value > 0,
);

export const share = numeric(
  "share",
  () => "a share from 0 to below 1, such as 0.002 for 0.2%",
  (value) => value >= 0 && value < 1,
);

/** Reads `1000` as units and `"50%"` as a share of 0.5. */
export function readSize(size: number | string): { readonly amount: number; readonly isShare: boolean } {
  const written = String(size).trim();
  const isShare = written.endsWith("%");
  return { amount: isShare ? Number(written.slice(0, -1)) / 100 : Number(written), isShare };
}

export const unitsOrShare: ValueType<number | string> = {
  placeholder: "units|percent",
  parse: parseNumber,
  expected(value) {
    const amount = typeof value === "number" || typeof value === "string" ? readSize(value).amount : 0;
    return amount > 0 && amount < Infinity
      ? undefined
      : "a count of units such as 1000, or a share of equity such as 50%";
  },
};

export function text(placeholder: string): ValueType<string> {
  return { placeholder, expected: (value) => (typeof value === "string" ? undefined : "a string") };
}

/** A function comes only from a program. */
export function textOrFunction(placeholder: string): ValueType {
  return {
    placeholder,
    expected: (value) =>
      typeof value === "string" || typeof value === "function" ? undefined : "a string or a function",
  };
}

export function oneOrMoreTexts(placeholder: string): ValueType<string | readonly string[]> {
  return {
    placeholder,
    repeats: true,
    expected: (value) =>
      [value].flat().every((each) => typeof each === "string") ? undefined : "a string or an array of strings",
  };
}

export function oneOf<const T extends string>(...choices: T[]): ValueType<T> {
  return {
    placeholder: choices.join("|"),
    expected: (value) =>
      choices.includes(value as T) ? undefined : `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}`,
  };
}

export const onOff: ValueType<boolean> = {
  expected: (value) => (typeof value === "boolean" ? undefined : "true or false"),
};

export const callback: ValueType = { expected: (value) => (typeof value === "function" ? undefined : "a function") };

export const abortSignal: ValueType<AbortSignal> = {
  expected: (value) => (typeof (value as AbortSignal)?.throwIfAborted === "function" ? undefined : "an AbortSignal"),
};

/** An array in the library, and a flag that may repeat in the command. */
export function listOf<T>(item: ValueType<T>): ValueType<readonly T[]> & { readonly repeats: true } {
  return {
    placeholder: item.placeholder,
    parse: item.parse,
    repeats: true,
    expected(value) {
      const wanted = Array.isArray(value) ? value.map(item.expected).find(Boolean) : item.expected(undefined);
      return wanted && `an array, with ${wanted} for each item`;
    },
  };
}

/** For values that only the code that reads them can judge, such as a time or a strategy. */
export function checkedOnUse<T = unknown>(placeholder?: string): ValueType<T> {
  return { placeholder, expected: () => undefined };
}
