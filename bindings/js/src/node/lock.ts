// Node has no flock. A lock file holds its owner's process id and descriptor, so a dead owner's is known.
import fs from "node:fs";

import type { HostFile } from "../file-system.js";
import { hasCode } from "./system-error.js";

function isHeld(path: string): boolean {
  try {
    const { ino } = fs.statSync(path);
    const [pid, descriptor = -1] = fs.readFileSync(path, "utf8").split(" ").map(Number);
    // The CLI's lock file is empty, and held with flock.
    if (!pid) return fs.readFileSync("/proc/locks", "utf8").includes(`:${ino} `);
    // In a container each run may have the same process id.
    return pid === process.pid ? fs.fstatSync(descriptor).ino === ino : process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

/** Undefined if another run holds it. */
export function lock(path: string): HostFile | undefined {
  if (fs.existsSync(path)) {
    if (isHeld(path)) return undefined;
    fs.rmSync(path, { force: true });
  }
  let descriptor: number;
  try {
    descriptor = fs.openSync(path, "wx");
  } catch (error) {
    if (hasCode(error, "EEXIST")) return undefined;
    throw error;
  }
  fs.writeSync(descriptor, `${process.pid} ${descriptor}`);
  return {
    release() {
      fs.closeSync(descriptor);
      fs.rmSync(path, { force: true });
    },
  };
}
