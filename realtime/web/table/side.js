import { Choice } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { lazy } from "../ui/screen.js";
import { label } from "../ui/words.js";
import { Chat } from "./chat.js";

const Company = lazy(() => import("./company.js"), "Company");
const History = lazy(() => import("./history.js"), "History");
const LiveLedger = lazy(() => import("../ledger/ledger.js"), "LiveLedger");
const Options = lazy(() => import("./options.js"), "Options");

export function Side({ table }) {
  const { view, game } = table;
  const waiting = view.table.status === "waiting";
  const [picked, setPicked] = useState();
  const tab = picked ?? (view.isHost && (waiting || view.phase === "waiting") ? "table" : "chat");
  const tabs = ["chat", "table", view.table.chips && "ledger", "hands", "options"].filter(Boolean);
  return html`<aside class="side">
    ${!waiting && html`<${game.Summary} table=${table} />`}
    ${table.controlled && html`<${table.controlled.Summary} table=${table} />`}
    ${game.Rules && html`<${game.Rules} table=${table} />`}
    <div class="panel tabbed">
      <${Choice}
        label="Side panel"
        options=${tabs.map((name) => [name, label(name)])}
        value=${tab}
        onChange=${setPicked}
      />
      <${Chat} table=${table} hidden=${tab !== "chat"} />
      ${tab === "table" && html`<${Company} table=${table} />`}
      ${tab === "ledger" && html`<${LiveLedger} table=${table} />`}
      ${tab === "hands" && html`<${History} table=${table} />`}
      ${tab === "options" && html`<${Options} table=${table} />`}
    </div>
  </aside>`;
}
