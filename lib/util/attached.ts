/** A class that extends this adds its private fields to the object that it is given. */
// oxlint-disable-next-line typescript/no-extraneous-class
class Given {
  constructor(object: object) {
    return object;
  }
}

export interface Attached<Key extends object, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): void;
}

/**
 * A `WeakMap` for values that lead back to their keys. V8's quick collections take a `WeakMap`'s values to be alive,
 * so such a value keeps a whole trace until a full one. Here it lies in a private field of its key, which no copy,
 * comparison or structured clone sees, and the two go together.
 */
export function attached<Key extends object, Value>(): Attached<Key, Value> {
  return class Holder extends Given {
    #value?: Value;

    static has(key: object): boolean {
      return #value in key;
    }

    static get(key: object): Value | undefined {
      return #value in key ? key.#value : undefined;
    }

    static set(key: object, value: Value): void {
      (#value in key ? key : new Holder(key)).#value = value;
    }
  };
}
