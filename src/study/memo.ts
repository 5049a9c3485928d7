interface Entry {
  readonly owners: readonly object[];
  readonly settings: string;
  readonly value: unknown;
}

/** The latest results of each stage, so that an edit repeats only the stages that it touches. */
export class Memo {
  private readonly entries = new Map<string, Entry[]>();

  /** `kept` results of each stage stay, which makes an undo quick. */
  constructor(private readonly kept: number = 3) {}

  /** The stage's result for these very `owners`, and `settings` that are equal as JSON. */
  async get<Value>(
    stage: string,
    owners: readonly object[],
    settings: unknown,
    compute: () => Value | Promise<Value>,
  ): Promise<Value> {
    const key = { owners, settings: JSON.stringify(settings) };
    const earlier = this.entries.get(stage) ?? [];
    const entry = earlier.find(
      (own) =>
        own.settings === key.settings &&
        own.owners.length === owners.length &&
        own.owners.every((owner, i) => owner === owners[i]),
    ) ?? { ...key, value: await compute() };
    this.entries.set(stage, [entry, ...earlier.filter((own) => own !== entry)].slice(0, this.kept));
    return entry.value as Value;
  }
}
