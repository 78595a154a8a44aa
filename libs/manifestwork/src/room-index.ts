/** Finds the first position with enough room in logarithmic time, so that packing does not turn quadratic. */
export class RoomIndex {
  readonly #leaves: number;
  /** A binary tree in an array, in which each node holds the most room of any position below it. */
  readonly #most: Float64Array;

  constructor(positions: number) {
    this.#leaves = 2 ** Math.ceil(Math.log2(positions + 1));
    this.#most = new Float64Array(2 * this.#leaves);
  }

  set(position: number, room: number): void {
    this.#most[this.#leaves + position] = room;
    for (let node = (this.#leaves + position) >> 1; node > 0; node >>= 1) {
      this.#most[node] = Math.max(this.#at(2 * node), this.#at(2 * node + 1));
    }
  }

  firstWith(room: number): number | undefined {
    if (this.#at(1) < room) return undefined;
    let node = 1;
    while (node < this.#leaves) node = this.#at(2 * node) >= room ? 2 * node : 2 * node + 1;
    return node - this.#leaves;
  }

  #at(node: number): number {
    return this.#most[node] ?? 0;
  }
}
