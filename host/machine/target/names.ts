import { WindlassError } from "../../runtime/errors.js";

/** Numbers names from 1, as the engine's ids are. */
export class Names {
  readonly list: string[] = [""];
  readonly ids = new Map<string, number>();

  constructor(
    readonly kind: string,
    names: Iterable<string> = [],
  ) {
    for (const name of names) this.intern(name);
  }

  /** One more than the highest id. */
  get count(): number {
    return this.list.length;
  }

  intern(name: string): number {
    let id = this.ids.get(name);
    if (id === undefined) this.ids.set(name, (id = this.list.push(name) - 1));
    return id;
  }

  /** `user` says who names it, for the error. */
  idOf(name: string, user: string): number {
    const id = this.ids.get(name);
    if (id === undefined) throw new WindlassError(`${user} names the unknown ${this.kind} "${name}"`);
    return id;
  }
}
