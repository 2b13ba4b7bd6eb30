interface Owner {
  running: number;
  readonly waiting: (() => void)[];
}

/** Runs a limited number of tasks at once. Owners take turns, and none can hold every place. */
export class FairShare {
  /** In the order of their turns. */
  private readonly owners = new Map<number, Owner>();
  private running = 0;

  constructor(
    private readonly places: number,
    private readonly placesEach: number,
  ) {}

  async run<T>(id: number, task: () => Promise<T>): Promise<T> {
    const owner = this.owners.get(id) ?? { running: 0, waiting: [] };
    this.owners.set(id, owner);
    await new Promise<void>((start) => {
      owner.waiting.push(start);
      this.fill();
    });
    try {
      return await task();
    } finally {
      this.running--;
      owner.running--;
      if (!owner.running && !owner.waiting.length) this.owners.delete(id);
      this.fill();
    }
  }

  private fill(): void {
    for (const [id, owner] of this.owners) {
      if (this.running >= this.places) return;
      const start = owner.running < this.placesEach && owner.waiting.shift();
      if (!start) continue;
      this.running++;
      owner.running++;
      this.owners.delete(id);
      this.owners.set(id, owner);
      start();
    }
  }
}
