import { Choice } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { Chat } from "./chat.js";
import { Company } from "./company.js";
import { History } from "./history.js";

const TABS = [
  ["chat", "Chat"],
  ["table", "Table"],
  ["hands", "Hands"],
];

export function Side({ table }) {
  const { view, game } = table;
  const waiting = view.table.status === "waiting";
  const [picked, setPicked] = useState();
  const tab = picked ?? (view.isHost && (waiting || view.phase === "waiting") ? "table" : "chat");
  return html`<aside class="side">
    ${!waiting && html`<${game.Summary} table=${table} />`}
    <div class="panel tabbed">
      <${Choice} label="Side panel" options=${TABS} value=${tab} onChange=${setPicked} />
      <${Chat} table=${table} hidden=${tab !== "chat"} />
      ${tab === "table" && html`<${Company} table=${table} />`}
      ${tab === "hands" && html`<${History} table=${table} />`}
    </div>
  </aside>`;
}
