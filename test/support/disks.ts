import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmdirSync, statfsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A small disk in memory, mounted on a new temporary folder. */
export function mountDisk(megabytes) {
  const path = mkdtempSync(join(tmpdir(), "aura-disk-"));
  if (spawnSync("mount", ["-t", "tmpfs", "-o", `size=${megabytes}m`, "tmpfs", path]).status !== 0) {
    rmdirSync(path);
    return undefined;
  }
  const free = () => statfsSync(path).bavail * statfsSync(path).bsize;
  return {
    path,
    free,
    fill: () => writeFileSync(join(path, "filler"), Buffer.alloc(free()), { flag: "a" }),
    remount: (options) => void execFileSync("mount", ["-o", `remount,${options}`, path]),
    unmount() {
      execFileSync("umount", [path]);
      rmdirSync(path);
    },
  };
}

/** Few users may. */
export function canMount() {
  const disk = process.platform === "linux" ? mountDisk(1) : undefined;
  disk?.unmount();
  return disk !== undefined;
}
