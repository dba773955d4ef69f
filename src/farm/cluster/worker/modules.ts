import { InputError } from "../../../core/errors.js";
import { type LoadedCode, loadCode } from "../../../strategy/code.js";
import { filesOf, type Member, modulesFor } from "../wire/roster.js";

/** The only code that a worker runs besides Aura's: the modules on its own command line. A job can only choose among them. */
export class Modules {
  readonly hashes: Member["modules"];
  private readonly loaded = new Map<string, LoadedCode>();

  constructor(private readonly paths: readonly string[]) {
    this.hashes = paths.map((_, i) => filesOf(this.load([i]).code));
  }

  /** The code whose files have these hashes. */
  find(files: readonly string[]): LoadedCode | undefined {
    if (files.length === 0) return undefined;
    const chosen = modulesFor(files, this.hashes);
    if (!chosen) throw new InputError("the job needs code that this worker was not started with; add --nodes FILE");
    const loaded = this.load(chosen);
    if (modulesFor(files, [filesOf(loaded.code)])) return loaded;
    throw new InputError(`${loaded.code.modules.join(", ")} changed after the worker started; start it again`);
  }

  private load(chosen: readonly number[]): LoadedCode {
    const loaded = this.loaded.get(`${chosen}`) ?? loadCode(chosen.map((i) => this.paths[i]));
    this.loaded.set(`${chosen}`, loaded);
    return loaded;
  }
}
