import { html } from "../ui/html.js";
import { NoticeBar } from "../ui/notice-bar.js";
import { lazy, Sheet } from "../ui/screen.js";

const TabletopStart = lazy(() => import("./start.js"), "TabletopStart");

export function TopBar({ children }) {
  return html`<header class="topbar">
    <a class="brand" href=${window.__TABLESIDE_HOME__}>Tableside</a>
    ${children}
  </header>`;
}

/** A page with no table: why not, and the way to a new one. */
export function NoTable({ title, children }) {
  return html`<${TopBar} />
    <${NoticeBar} asks />
    <${Sheet} title=${title}>
      ${children && html`<p class="reason">${children}</p>`}
      <${TabletopStart} />
    <//>`;
}
