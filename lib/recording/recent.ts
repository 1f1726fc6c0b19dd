/** A map of bounded weight. It keeps two generations, and forgets the older one when the newer is full. */
export class Recent<Value> {
  #newer = new Map<string, { value: Value; weight: number }>();
  #older = new Map<string, { value: Value; weight: number }>();
  #weight = 0;

  constructor(private readonly generationWeight: number) {}

  get(key: string): Value | undefined {
    const newer = this.#newer.get(key);
    if (newer) return newer.value;
    const older = this.#older.get(key);
    if (older) this.set(key, older.value, older.weight);
    return older?.value;
  }

  set(key: string, value: Value, weight = 1): void {
    if (this.#weight >= this.generationWeight) {
      this.#older = this.#newer;
      this.#newer = new Map();
      this.#weight = 0;
    }
    this.#newer.set(key, { value, weight });
    this.#weight += weight;
  }
}
