export class Emitter {
  // A list is replaced and never changed, so that a listener may add or remove others.
  #listeners = new Map();

  /** Gives a function that removes the listener. */
  on(type, listener) {
    const others = () => (this.#listeners.get(type) ?? []).filter((each) => each !== listener);
    this.#listeners.set(type, [...others(), listener]);
    return () => void this.#listeners.set(type, others());
  }

  emit(type, value) {
    for (const listener of this.#listeners.get(type) ?? []) listener(value);
  }
}
