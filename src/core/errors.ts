import type { ScalarKind } from "./scalar.js";

/** A failure whose message is all a user needs: the cause and the remedy. */
export class AuraError extends Error {
  override name = "AuraError";

  /** A line break in a user's text is shown escaped, so that the message stays one line. */
  constructor(message: string, options?: ErrorOptions) {
    super(message.replace(/\r?\n/g, "\\n"), options);
  }
}

/** The strategy, the data or an option is wrong, and nothing has run. */
export class InputError extends AuraError {
  override name = "InputError";
}

/** Something went wrong during a run, or a check on its result failed. */
export class RunError extends AuraError {
  override name = "RunError";
}

/** A check has shown that the results cannot be trusted, so going on would not help. */
export class AuditError extends RunError {}

export class KindMismatch extends AuraError {
  override name = "KindMismatch";

  constructor(
    readonly expected: ScalarKind,
    readonly got: ScalarKind,
  ) {
    super(`expected a value of kind ${expected}, got ${got}`);
  }
}

/** The first line of whatever was thrown. */
export function messageOf(thrown: unknown): string {
  try {
    const message = (thrown as Partial<Error> | undefined)?.message ?? thrown;
    const text = typeof message === "object" ? JSON.stringify(message) : String(message);
    return text.trim().split("\n")[0];
  } catch {
    return "a value that cannot be shown";
  }
}
