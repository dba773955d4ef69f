import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { aura } from "./support/built.js";
import { node, peakMb, type Usage } from "./support/command.js";
import { type Context, inProject } from "./support/context.js";
import { type Contender, race, target } from "./support/race.js";

const SCRIPT = inProject("bench/support/read-file.mjs");
const BYTES_A_ROW = 6 * 8;
const PIECE = 10_000;

interface Layout {
  time(date: Date): string;
  line(cells: string): string;
}

const ISO: Layout = { time: (date) => date.toISOString(), line: (cells) => `${cells}\n` };
const OTHER_LAYOUTS: Record<string, Layout> = {
  "epoch milliseconds and CRLF": { time: (date) => String(date.getTime()), line: (cells) => `${cells}\r\n` },
  "every cell quoted": { ...ISO, line: (cells) => `"${cells.replaceAll(",", '","')}"\n` },
};

export default async function reader({ scale, folder }: Context): Promise<void> {
  const [few, many] = scale([1_000_000, 10_000_000], [10_000, 100_000]);
  const [small, large] = [few, many].map((rows) => writeBars(join(folder, `${rows}.csv`), rows, ISO));
  const reading = (name: string, path: string, rows: number): Contender<Usage> => ({
    name: `${name}, ${rows} rows`,
    work: rows,
    run: () => node([SCRIPT, name, path], folder),
    seconds: ({ stdout }) => JSON.parse(stdout).seconds,
  });
  const [, million, tenMillion] = await race(
    "CPU time to read minute bars from CSV in a new process; udsv splits them and converts the cells",
    [reading("udsv", small, few), reading("aura", small, few), reading("aura", large, many)],
    { rounds: scale(3, 1), unit: "row" },
  );
  target("the time over the library's", million.ratio, { atMost: 1.3 });
  target("the same per row, on ten times the rows", tenMillion.ratio, { atMost: 1.3 });
  target("peak memory over that of the columns", peakMb(tenMillion.results) / ((many * BYTES_A_ROW) / 1e6), {
    atMost: 2,
  });
  for (const [name, layout] of Object.entries(OTHER_LAYOUTS)) {
    const path = writeBars(join(folder, `${name}.csv`), few, layout);
    const [, { ratio }] = await race(
      `The same with ${name}`,
      [reading("udsv", path, few), reading("aura", path, few)],
      {
        rounds: scale(3, 1),
        unit: "row",
      },
    );
    target(`the time over the library's, with ${name}`, ratio, { atMost: 1.3 });
  }
}

function writeBars(path: string, rows: number, layout: Layout): string {
  const { columns } = aura.syntheticBars({ bars: PIECE });
  const values = Array.from({ length: PIECE }, (_, row) =>
    Object.values(columns)
      .map((column) => column[row])
      .join(),
  );
  writeFileSync(path, layout.line(`time,${Object.keys(columns).join()}`));
  for (let start = 0; start < rows; start += PIECE) {
    const time = (row: number): string => layout.time(new Date(Date.UTC(2000, 0, 1, 0, start + row)));
    appendFileSync(path, values.map((cells, row) => layout.line(`${time(row)},${cells}`)).join(""));
  }
  return path;
}
