import { Choice } from "../ui/form.js";
import { html, render, useEffect, useMemo, useState } from "../ui/html.js";
import { ignoreSecondTaps } from "../ui/taps.js";
import { Toasts } from "../ui/toasts.js";
import { count } from "../ui/words.js";
import { Community } from "./community.js";
import { Competitions } from "./competitions.js";
import { Figures } from "./figures.js";
import { Ledger } from "./ledger.js";
import { connect, keepToken, takeToken, usePolling } from "./operator.js";
import { Lobbies, Tables } from "./tables.js";

const REPORTS_SECONDS = 5;

function App() {
  const [{ token, reason }, setAccess] = useState(() => ({ token: takeToken() }));
  const change = (token, reason) => {
    keepToken(token);
    setAccess({ token, reason });
  };
  useEffect(() => addEventListener("hashchange", () => change(takeToken())), []);
  const call = useMemo(() => token && connect(token, (why) => change(null, why)), [token]);
  return html`<header class="topbar">
      <a class="brand" href="/">Tableside</a>
      <a class="button quiet small" href="/api-docs">API</a>
      ${token && html`<button class="quiet small" onClick=${() => change(null)}>Lock</button>`}
    </header>
    ${token
      ? html`<${Dashboard} key=${token} call=${call} />`
      : html`<${Gate} reason=${reason} onToken=${change} />`}
    <${Toasts} />`;
}

function Dashboard({ call }) {
  const [part, setPart] = useState("server");
  // The latest act's answer, on which every list is read again.
  const [acted, setActed] = useState();
  const reports = usePolling(() => call("reports?limit=1"), REPORTS_SECONDS, [call, acted]).value;
  const parts = [
    ["server", "Server"],
    ["community", reports?.total ? `Community (${count(reports.total, "report")})` : "Community"],
  ];
  // The figures stay, out of sight, so that their plots have no gap.
  return html`<main class="dashboard stack">
    <${Choice} label="Part of the dashboard" options=${parts} value=${part} onChange=${setPart} />
    <div class="stack" hidden=${part !== "server"}>
      <${Figures} call=${call}>
        <${Tables} call=${call} />
        <${Competitions} call=${call} />
        <div class="halves"><${Lobbies} call=${call} /><${Ledger} call=${call} /></div>
      <//>
    </div>
    ${part === "community" && html`<${Community} call=${call} acted=${acted} onActed=${setActed} />`}
  </main>`;
}

function Gate({ reason, onToken }) {
  const submit = (event) => {
    event.preventDefault();
    onToken(event.target.querySelector("input").value.trim());
  };
  return html`<main class="sheet panel">
    <form class="stack" onSubmit=${submit}>
      <h1>Dashboard</h1>
      <p class="muted">
        Run <code>tableside admin</code> on the server and open the link that it prints, or give the
        token here.
      </p>
      <div class="field">
        <label for="token">Operator's token</label>
        <input id="token" type="password" required autocomplete="off" />
      </div>
      ${reason && html`<p class="error" role="alert">${reason}</p>`}
      <button class="primary">Open</button>
    </form>
  </main>`;
}

ignoreSecondTaps();
render(html`<${App} />`, document.body);
