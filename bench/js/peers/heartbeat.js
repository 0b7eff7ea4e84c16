// As often as Tableside pings. At the peers' own 3 s and 10 s, their figures would hold many more
// pings, and Colyseus's p99 would be the one driver answering thousands of them at once.
export const PING_MS = 30_000;
