import { InputError } from "../core/errors.js";
import { plural } from "../core/limits.js";
import { sourceLabel } from "../report/account-chart.js";
import { type Content, toHtml } from "../report/document.js";
import { dates } from "../report/time-axis.js";
import type { Rows } from "../search/rows.js";
import { type CommandLine, commandLine, runCommand } from "./command-line.js";
import { fileNames } from "./file-names.js";
import { kindOf } from "./kinds/index.js";
import type { Kind, KindOptions } from "./kinds/kind.js";
import { whyItDiffers } from "./kinds/rerun.js";
import { type FinishedRecord, type Registry, storedOf } from "./records.js";
import { type Reopened, type ReopenOptions, reopenUnchanged } from "./reopen.js";
import { type Outcome, type Request, requestOf, withOldDefaults } from "./request.js";

/** Where a report says that its result came from. */
export interface Origin extends CommandLine {
  /** The prices, in a few words. */
  readonly prices: string;
  /** In place of the notes under a picked set's command. */
  readonly runNotes?: readonly string[];
}

/** The same work, which ends by making its report. */
export function reporting<Options extends KindOptions, Result extends Outcome>(
  kind: Kind<Options, Result>,
  onReport: (html: string) => unknown,
  origin?: Origin,
): Kind<Options, Result> {
  return {
    ...kind,
    async execute(work, runner, checkpoints) {
      const request = requestOf(kind, work);
      const draft = await kind.startReport(request, work.options);
      const { onRows } = work.options;
      const tee = (rows: Rows): unknown => {
        draft.add?.(rows);
        return onRows?.(rows);
      };
      const options = onRows ? { ...work.options, onRows: tee } : work.options;
      const done = await kind.execute({ ...work, options }, runner, checkpoints);
      const content = await draft.finish(done.result, work.setup, runner);
      await onReport(page(kind.name, request, done.result.digest, content, origin));
      return done;
    },
  };
}

/** Curves are not stored, so they are run again. If that cannot give the recorded ones, the report has the rest. */
export async function reportRecord(store: Registry, record: FinishedRecord, given: ReopenOptions): Promise<string> {
  const { id, kind, request, summary } = record;
  const reporter = kindOf(record);
  let reopened: Reopened | undefined;
  let whyNoCurves = "The prices or the code had gone or changed when this page was made";
  try {
    reopened = await reopenUnchanged(record, given, "draw the curves of");
  } catch (error) {
    const moved = [given.strategy, given.nodes, ...Object.values(given.data ?? {})];
    if (!(error instanceof InputError) || moved.some((input) => input !== undefined)) throw error;
    given.onNote?.(`the report has no curves: ${error.message}`);
  }
  const { content, hasCurves } = await reporter.storedReport(storedOf(store, record), reopened);
  if (reopened && !hasCurves) {
    given.onNote?.(`the report has no curves: ${id} was run again, and ${whyItDiffers(request)}`);
    whyNoCurves = `This ${kind} was run again for its curves, and ${whyItDiffers(request)}`;
  }
  const warning = hasCurves
    ? []
    : [{ heading: "No curves", notes: [`${whyNoCurves}, so the report has only the stored figures.`] }];
  const sections = [...warning, ...content.sections];
  return page(kind, withOldDefaults(request), summary.digest, { ...content, sections });
}

function originOf(kind: string, request: Request): Origin {
  return { prices: [...new Set(fileNames(request).values())].join(", "), ...commandLine(kind, request) };
}

function page(
  kind: string,
  request: Request,
  digest: string,
  content: Content,
  origin = originOf(kind, request),
): string {
  const { prices, command, commandNotes, runNotes } = origin;
  const files = fileNames(request);
  const sources = Object.entries(request.data).map(
    ([name, { rows, first, last, hash }]) =>
      [
        `Prices of ${sourceLabel(name, files)}`,
        `${plural(rows, "row")}, ${dates(first, last)}, hash ${hash.slice(0, 16)}`,
      ] as const,
  );
  return toHtml({
    kind,
    title: request.strategy.name,
    subtitle: [prices, ...content.subtitle].filter((text) => text !== ""),
    sections: content.sections,
    digest,
    command,
    commandNotes,
    run: kind === "run" ? undefined : { ...runCommand(request), ...(runNotes && { notes: runNotes }) },
    provenance: [...sources, ["Made with", `Aura ${request.versions.aura}. Times are UTC.`]],
  });
}
