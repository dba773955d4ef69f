import { InputError } from "../core/errors.js";
import { flagOf } from "../options/spelling.js";
import { READING } from "../options/table.js";

/** For `catch`. The flags for reading apply to `--data` alone, so they are no remedy for the file of another flag. */
export function withoutReadingAdvice(option: string, column: "close" | "rate"): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof InputError)) throw error;
    const flags = Object.keys(READING).map(flagOf).join("|");
    const advice = new RegExp(`; [^;]*(${flags})\\b.*`);
    const remedy = `; ${flagOf(option)} takes no options for reading, so give it a plain file of one series, with the header date,${column} and rows such as 2024-03-25,1.5`;
    throw advice.test(error.message) ? new InputError(error.message.replace(advice, remedy)) : error;
  };
}
