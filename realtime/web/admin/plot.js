import { html, useState } from "../ui/html.js";
import { duration, figure } from "./format.js";

export const SPAN_SECONDS = 300;
const LEAST_SPAN_SECONDS = 60;
const WIDTH = 300;
const HEIGHT = 100;
// Samples further apart than this are not joined: the server or this tab was away.
const GAP_SECONDS = 10;

/** One figure over time. `lines` maps a name to the function that reads it from a sample. */
export function Plot({ title, unit = "", lines, samples }) {
  const [pointedAt, setPointedAt] = useState(null);
  const end = samples.at(-1).at;
  const span = Math.max(LEAST_SPAN_SECONDS, end - samples[0].at);
  const [[mainName, main], second] = Object.entries(lines);
  const top = roundUp(Math.max(...Object.values(lines).flatMap((read) => samples.map(read))));
  const x = (sample) => WIDTH * (1 - (end - sample.at) / span);
  const y = (value) => HEIGHT * (1 - value / top);
  const distance = (sample) => Math.abs(x(sample) - pointedAt);
  const shown =
    pointedAt === null
      ? samples.at(-1)
      : samples.reduce((best, sample) => (distance(sample) < distance(best) ? sample : best));
  const path = (read) =>
    samples
      .map((sample, index) => {
        const joined = index && sample.at - samples[index - 1].at < GAP_SECONDS;
        return `${joined ? "L" : "M"}${x(sample).toFixed(1)} ${y(read(sample)).toFixed(1)}h0`;
      })
      .join("");
  const point = ({ currentTarget, clientX }) => {
    const box = currentTarget.getBoundingClientRect();
    setPointedAt((WIDTH * (clientX - box.left)) / box.width);
  };
  const when = pointedAt === null ? `last ${duration(span)}` : `${duration(end - shown.at)} ago`;
  const highest = Math.max(...samples.map(main));
  return html`<section class="panel plot" aria-label=${title}>
    <h2>${title}</h2>
    <p class="reading">
      <span><output aria-live="off">${figure(main(shown))}</output> ${unit}</span>
      ${second &&
      html`<span class="key">${mainName}</span>
        <span class="key second">${second[0]} ${figure(second[1](shown))}</span>`}
    </p>
    <svg
      viewBox="0 0 ${WIDTH} ${HEIGHT}"
      preserveAspectRatio="none"
      role="img"
      aria-label="At most ${figure(highest)} ${unit} in the last ${duration(span)}"
      onPointerMove=${point}
      onPointerLeave=${() => setPointedAt(null)}
    >
      <path class="grid" d="M0 0H${WIDTH}M0 ${HEIGHT / 2}H${WIDTH}M0 ${HEIGHT}H${WIDTH}" />
      ${second && html`<path class="line second" d=${path(second[1])} />`}
      <path class="line" d=${path(main)} />
      ${pointedAt !== null && html`<path class="cursor" d="M${x(shown)} 0V${HEIGHT}" />`}
    </svg>
    <p class="scale" aria-hidden="true">
      <span>${when}</span>
      <span>0 to ${figure(top)}</span>
    </p>
  </section>`;
}

/** The next of 1, 2, 5, 10, 20 and so on, with a little room above the value. */
function roundUp(value) {
  const least = Math.max(1, value * 1.05);
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((step) => step * power).find((top) => top >= least);
}
