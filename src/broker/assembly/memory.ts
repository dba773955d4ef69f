import { allocate } from "./host";

/** The address of element 0 of an array of T, with indexing. */
@unmanaged
export class Slice<T> {
  @inline
  static allocate<T>(length: i32): Slice<T> {
    return changetype<Slice<T>>(allocate(length * sizeof<T>()));
  }

  @inline
  @operator("[]")
  read(index: i32): T {
    return load<T>(changetype<usize>(this) + ((<usize>index) << alignof<T>()));
  }

  @inline
  @operator("[]=")
  write(index: i32, value: T): void {
    store<T>(changetype<usize>(this) + ((<usize>index) << alignof<T>()), value);
  }

  /** Two doubles from this one on. */
  @inline
  pair(index: i32): v128 {
    return v128.load(changetype<usize>(this) + ((<usize>index) << 3));
  }

  @inline
  setPair(index: i32, values: v128): void {
    v128.store(changetype<usize>(this) + ((<usize>index) << 3), values);
  }
}

/** The bytes of a record, rounded up so that the next one is aligned. */
export function sizeOf<T>(): usize {
  return (offsetof<T>() + 7) & ~7;
}

/** Zeroes a record. For so few bytes, this is quicker than the call that `memory.fill` makes. */
export function clear<T>(address: usize): void {
  for (let at: usize = 0; at < sizeOf<T>(); at += 8) store<u64>(address + at, 0);
}

export function allocateZeros(bytes: usize): usize {
  const address = allocate(<i32>bytes);
  memory.fill(address, 0, bytes);
  return address;
}

/** The capacity to allocate for `count` items. Doubling keeps what is abandoned smaller than what is in use. */
export function capacityFor(count: i32): i32 {
  return count <= 1 ? 1 : 2 << (31 - clz(count - 1));
}
