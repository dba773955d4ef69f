// Writes small files in the containers that Aura reads.

import { zipSync } from "fflate";

/** A zstd frame of raw blocks, or of one byte repeated for a number. */
export function zstd(...blocks) {
  const parts = blocks.flatMap((block, index) => {
    const isRun = typeof block === "number";
    const header = Buffer.alloc(3);
    header.writeUIntLE(8 * (isRun ? block : block.length) + 2 * isRun + (index === blocks.length - 1), 0, 3);
    return [header, Buffer.from(isRun ? "\n" : block)];
  });
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38]), ...parts]);
}

/** A cell that a spreadsheet shows as a date or a time. */
export const serial = (days) => ({ days });

/** A workbook with these sheets, each a list of rows or its XML. Text goes into the shared strings. */
export function xlsx(sheets, { is1904 = false, level = 6 } = {}) {
  const strings = [];
  const cell = (value, address) => {
    if (value === null) return "";
    if (typeof value === "string") return `<c r="${address}" t="s"><v>${strings.push(value) - 1}</v></c>`;
    return `<c r="${address}"${value.days === undefined ? "" : ' s="1"'}><v>${value.days ?? value}</v></c>`;
  };
  const row = (cells, at) =>
    `<row r="${at + 1}">${cells.map((value, column) => cell(value, String.fromCharCode(65 + column) + (at + 1))).join("")}</row>`;
  const names = Object.keys(sheets);
  const each = (write) => names.map(write).join("");
  const types = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const relation = (id, type, target) => `<Relationship Id="${id}" Type="${types}/${type}" Target="${target}.xml"/>`;
  const parts = {
    "[Content_Types].xml": "<Types/>",
    "xl/workbook.xml": `<workbook xmlns:r="${types}"><workbookPr date1904="${Number(is1904)}"/><sheets>${each((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((_, at) => relation(`r${at}`, "worksheet", `sheet${at}`))}${relation("a", "styles", "styles")}${relation("b", "sharedStrings", "sharedStrings")}</Relationships>`,
    "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
  };
  for (const [at, rows] of Object.values(sheets).entries())
    parts[`xl/sheet${at}.xml`] =
      `<worksheet><sheetData>${typeof rows === "string" ? rows : rows.map(row).join("")}</sheetData></worksheet>`;
  parts["xl/sharedStrings.xml"] = `<sst>${strings.map((text) => `<si><t>${text}</t></si>`).join("")}</sst>`;
  const files = Object.entries(parts).map(([name, xml]) => [name, Buffer.from(xml)]);
  return Buffer.from(zipSync(Object.fromEntries(files), { level }));
}
