// What the driver counts between two marks.

import { subscribe } from "node:diagnostics_channel";
import { createHistogram } from "node:perf_hooks";

export class Tally {
  games = 0;
  #microseconds = createHistogram();
  #sockets = [];
  #last = { at: performance.now(), bytes: 0, loop: performance.eventLoopUtilization() };

  constructor() {
    // Bytes are counted under every client library, at its TCP sockets.
    subscribe("net.client.socket", ({ socket }) => this.#sockets.push(socket));
  }

  record(milliseconds) {
    this.#microseconds.record(Math.max(1, Math.round(milliseconds * 1000)));
  }

  /** The figures since the last mark. */
  mark() {
    const last = this.#last;
    const bytes = this.#sockets.reduce((sum, each) => sum + each.bytesRead + each.bytesWritten, 0);
    this.#last = { at: performance.now(), bytes, loop: performance.eventLoopUtilization() };
    const figures = {
      seconds: (this.#last.at - last.at) / 1000,
      moves: this.#microseconds.count,
      games: this.games,
      bytes: bytes - last.bytes,
      p50Ms: this.#microseconds.percentile(50) / 1000,
      p99Ms: this.#microseconds.percentile(99) / 1000,
      maxMs: this.#microseconds.max / 1000,
      driverBusy: performance.eventLoopUtilization(last.loop).utilization,
    };
    this.#microseconds.reset();
    this.games = 0;
    return figures;
  }
}
