// The plots. The server keeps no series, so they start when the page opens.

import { html, useRef } from "../ui/html.js";
import { bytes, duration, whole } from "./format.js";
import { usePolling } from "./operator.js";
import { Plot, SPAN_SECONDS } from "./plot.js";

const POLL_SECONDS = 1;

const timed = (name) => ({
  worst: (sample) => sample[name].recent.maxMs,
  mean: (sample) => sample[name].recent.meanMs,
});

const PLOTS = [
  { title: "Tables", lines: { tables: (s) => s.counts.tables + s.counts.lobbies } },
  { title: "Sockets", lines: { sockets: (s) => s.sockets } },
  { title: "Moves", unit: "a second", lines: { moves: (s) => s.movesPerSecond } },
  { title: "CPU", unit: "% of a core", lines: { cpu: (s) => 100 * s.cpuShare } },
  { title: "Latency", unit: "ms", lines: timed("latency") },
  { title: "Commit time", unit: "ms", lines: timed("commit") },
  { title: "Loop lag", unit: "ms", lines: timed("loopLag") },
  { title: "Memory", unit: "MB", lines: { memory: (s) => s.process.rssBytes / 1e6 } },
];

/** Its children wait for the first answer, so that a wrong token costs one try. */
export function Figures({ call, children }) {
  const kept = useRef([]);
  const { value: samples, trouble } = usePolling(
    async () => (kept.current = await withNextSample(call, kept.current)),
    POLL_SECONDS,
    [call],
  );
  return html`<div class="row">
      <h1>Dashboard</h1>
      <span role="status" class="badge ${trouble ? "gold" : "good"}">
        ${trouble ?? (samples ? "Live" : "Connecting…")}
      </span>
      ${samples && html`<${Facts} ...${samples.at(-1)} />`}
    </div>
    ${samples &&
    html`<div class="plots">
        ${PLOTS.map((plot) => html`<${Plot} ...${plot} samples=${samples} />`)}
      </div>
      ${children}`}`;
}

function Facts({ uptimeSeconds, counts, process }) {
  const facts = {
    Up: duration(uptimeSeconds),
    Online: `${whole(counts.online)} of ${whole(counts.players)}`,
    Competitions: `${whole(counts.competitions)}, with ${whole(counts.competition_entrants)} entrants`,
    "In the queue": whole(counts.queue_waiting),
    Descriptors: `${whole(process.descriptors)} of ${whole(process.descriptorLimit)}`,
    Data: `${bytes(process.dataBytes)}, ${bytes(process.diskFreeBytes)} free`,
  };
  return html`<dl class="facts">
    ${Object.entries(facts).map(
      ([name, text]) => html`<div><dt>${name}</dt><dd>${text}</dd></div>`,
    )}
  </dl>`;
}

async function withNextSample(call, samples) {
  const last = samples.at(-1);
  // Back to the last sample, so that no pause falls between two.
  const window = last ? Math.min(SPAN_SECONDS, now() - last.at) : POLL_SECONDS;
  const status = await call(`status?chips=false&window=${Math.max(0, window).toFixed(2)}`);
  const before = last?.startedAt === status.startedAt ? last : status;
  const seconds = status.uptimeSeconds - before.uptimeSeconds || 1;
  const sample = {
    ...status,
    at: now(),
    movesPerSecond: (status.moves - before.moves) / seconds,
    cpuShare: (status.process.cpuSeconds - before.process.cpuSeconds) / seconds,
  };
  return [...samples.filter((old) => old.at > sample.at - SPAN_SECONDS - POLL_SECONDS), sample];
}

const now = () => Date.now() / 1000;
