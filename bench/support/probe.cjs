// Preloaded into a measured process. Its last line of output is then what the process used.
const { readFileSync, writeSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");

function cpuTicks(path) {
  const [user, system] = readFileSync(path, "utf8").split(") ").pop().split(" ").slice(11, 13);
  return Number(user) + Number(system);
}

function usage() {
  if (process.platform !== "linux") return { peakMb: (process.resourceUsage().maxRSS * 1024) / 1e6 };
  // On Linux, maxRSS starts at the size of the parent process.
  const [, peakKib] = /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"));
  const mainTicks = cpuTicks(`/proc/self/task/${process.pid}/stat`);
  return {
    peakMb: (peakKib * 1024) / 1e6,
    mainSeconds: mainTicks / 100,
    mainShare: mainTicks / cpuTicks("/proc/self/stat"),
  };
}

if (isMainThread) process.on("exit", () => writeSync(1, `\n${JSON.stringify(usage())}\n`));
