import { classes, html, useEffect, useMemo } from "../ui/html.js";
import { NoticeBar } from "../ui/notice-bar.js";
import { useTitle } from "../ui/screen.js";
import { ShutOut } from "../ui/shut-out.js";
import { Toasts } from "../ui/toasts.js";
import { Company, SeatNotice, VoteNotice } from "./company.js";
import { Dialogs } from "./dialogs.js";
import { Dock } from "./dock.js";
import { Felt, Rail } from "./felt.js";
import { useKeptFocus } from "./focus.js";
import { NoTable, TopBar } from "./frame.js";
import { pressKey } from "./keys.js";
import { followPointers } from "./pointers.js";
import { freeSeats, people, seatOf } from "./seats.js";

function Playing({ table, online, pointers }) {
  useTitle(online ? "Tabletop" : "Reconnecting…");
  useKeptFocus();
  useEffect(() => {
    const onKey = (event) => pressKey(table, event);
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  const show = (kind) => () => table.dialog.set({ kind });
  const seat = seatOf(table.state.get(), table.me);
  const shortHanded = seat !== null && freeSeats(table.state.get()).length > 0;
  return html`<div class=${classes("tabletop", !online && "offline")}>
    <${TopBar}>
      <${Company} table=${table} />
      <button class="quiet small" onClick=${show("help")}>Help</button>
      <button class=${classes("small", shortHanded && "primary")} onClick=${show("invite")}>
        Invite
      </button>
    <//>
    <${NoticeBar} />
    <main>
      <h1 class="unseen">Tabletop</h1>
      <${SeatNotice} table=${table} />
      <${VoteNotice} table=${table} />
      <${Felt} table=${table} seat=${seat} pointers=${pointers} />
      <${Rail} table=${table} />
      <${Dock} table=${table} pointers=${pointers} />
    </main>
    <${Dialogs} table=${table} />
    <${Toasts} />
  </div>`;
}

/** The relay answers a name that it does not know with an empty table. */
function isBare(table) {
  const state = table.state.get();
  const { things, overlays, snapPoints } = table.scene();
  const inUse = people(state).some(({ seat, held }) => seat !== null || held);
  return !inUse && things.length + overlays.length + snapPoints.length === 0;
}

function content(table, status, pointers) {
  if (status === "expired") {
    return html`<${NoTable} title="This table has expired">
      Its time ran out while nobody was at it, or the server's operator ended it. You can set a new one.
    <//>`;
  }
  if (status === "ended") {
    return html`<${NoTable} title="This table has ended">The server's operator ended it.<//>`;
  }
  if (status === "shut out") {
    return html`<${TopBar} /><${NoticeBar} asks /><${ShutOut} refusal=${table.refusal.get()} />`;
  }
  if (status === "moved") {
    return html`<${NoTable} title="You have moved to another device">
      Your seat and your hand are there now. To come back, make a new link on that device.
    <//>`;
  }
  if (!table.state.get())
    return html`<${TopBar} />
      <main class="empty">Finding your table…</main>`;
  if (isBare(table)) {
    return html`<${NoTable} title="There is no table here">
      The link may be mistyped, or its table may have expired. Ask for a new link, or set a table
      yourself.
    <//>`;
  }
  return html`<${Playing} table=${table} online=${status === "open"} pointers=${pointers} />`;
}

export function TablePage({ table }) {
  table.state.use();
  const status = table.status.use();
  const pointers = useMemo(() => followPointers(table), []);
  return html`${content(table, status, pointers)}
    <div role="status">
      ${status === "lost" && html`<p class="reconnecting">Reconnecting…</p>`}
      ${table.slow.use() && html`<p class="reconnecting">Waiting for the server…</p>`}
    </div>`;
}
