// One page of one of the operator's lists.

import { html, useEffect, useState } from "../ui/html.js";
import { whole } from "./format.js";
import { usePolling } from "./operator.js";

const POLL_SECONDS = 3;
const PAGE_ROWS = 20;

/** One page of a list, kept fresh, with the controls that turn it. */
export function usePage(call, list, filter = {}, inputs = [], pace = {}) {
  const { rows = PAGE_ROWS, seconds = POLL_SECONDS } = pace;
  const [offset, setOffset] = useState(0);
  const query = String(new URLSearchParams({ ...filter, offset, limit: rows }));
  const read = () => call(`${list}?${query}`);
  const { value: page } = usePolling(read, seconds, [call, query, ...inputs]);
  const total = page?.total ?? 0;
  useEffect(() => setOffset(0), Object.values(filter));
  useEffect(() => {
    if (offset && offset >= total) setOffset(offset - rows);
  }, [offset, total]);
  const end = Math.min(total, offset + rows);
  const turn = (label, by, disabled) =>
    html`<button class="small" disabled=${disabled} onClick=${() => setOffset(offset + by)}>
      ${label}
    </button>`;
  const pager =
    total > rows &&
    html`<div class="row" data-repeats>
      <span class="hint grow">${whole(offset + 1)} to ${whole(end)} of ${whole(total)}</span>
      ${turn("Newer", -rows, !offset)} ${turn("Older", rows, end === total)}
    </div>`;
  return [page, pager];
}
