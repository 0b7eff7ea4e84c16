// The frame around every screen, and the choice of screen.

import { Usher } from "./competitions/usher.js";
import { connection, keepConnected, session } from "./net/api.js";
import { refreshIdentity } from "./net/identity.js";
import { Home } from "./pages/home.js";
import { Inbox } from "./pages/inbox.js";
import { NoSession } from "./pages/no-session.js";
import { applyDeckColours } from "./state/preferences.js";
import { href, route } from "./state/route.js";
import { html, render, useEffect } from "./ui/html.js";
import { lazy, Notice } from "./ui/screen.js";
import { ignoreSecondTaps } from "./ui/taps.js";
import { Toasts } from "./ui/toasts.js";

const account = (name) => lazy(() => import("./pages/account.js"), name);
const Link = lazy(() => import("./pages/link.js"), "Link");
const Verified = account("Verified");

// These make no guest, so that a link's preview leaves nothing behind.
const OPEN_SCREENS = new Map([
  ["join", Link],
  ["spectate", Link],
  ["move", lazy(() => import("./pages/device.js"), "Arrive")],
  ["sign-in", account("SignIn")],
  ["sign-up", account("SignUp")],
  ["forgot-password", account("ForgotPassword")],
  ["reset-password", account("ResetPassword")],
  ["verify-email", Verified],
  ["verify-email-success", Verified],
  ["verify-email-expired", Verified],
  ["verify-email-error", Verified],
  ["new-email-success", account("NewEmail")],
  ["new-email-error", account("NewEmail")],
  ["deleted", account("Deleted")],
]);
const PLAYER_SCREENS = new Map([
  ["", Home],
  ["table", lazy(() => import("./table/page.js"), "TablePage")],
  ["ledger", lazy(() => import("./ledger/ledger.js"), "LedgerPage")],
  ["competitions", lazy(() => import("./competitions/page.js"), "CompetitionPage")],
  ["screen", lazy(() => import("./competitions/screen.js"), "SharedScreen")],
  ["queue", lazy(() => import("./competitions/queue.js"), "QueuePage")],
  ["leaderboard", lazy(() => import("./competitions/leaderboard.js"), "Leaderboard")],
  ["friends", lazy(() => import("./pages/friends.js"), "Friends")],
  ["profile", lazy(() => import("./pages/profile.js"), "Profile")],
]);

function Screen({ me }) {
  const where = route.use();
  const address = `${where.screen}/${where.id}`;
  useEffect(() => void scrollTo(0, 0), [address]);
  const Open = OPEN_SCREENS.get(where.screen);
  if (Open) return html`<${Open} key=${address} me=${me} ...${where} />`;
  const Own = PLAYER_SCREENS.get(where.screen);
  if (!Own) return html`<${Notice} title="Nothing here">This address leads nowhere.<//>`;
  if (!me) return html`<${NoSession} />`;
  return html`<${Own} key="${address}/${me.playerId}" me=${me} ...${where} />`;
}

function App() {
  const me = session.use();
  return html`<header class="topbar" data-keep-clear>
      <a class="brand" href=${href("/")}><span>Tableside</span></a>
      <nav aria-label="Your pages">
        ${
          me &&
          html`<a href=${href("/friends")}>Friends</a>
            <a class="clip" href=${href(`/profile/${me.playerId}`)}>${me.username}</a>`
        }
        ${(!me || me.isGuest) && html`<a href="#/sign-in">Sign in</a>`}
      </nav>
    </header>
    <div role="status">
      ${connection.use() === "lost" && html`<p class="reconnecting">Reconnecting…</p>`}
    </div>
    ${me && html`<${Inbox} key=${me.playerId} />`}
    ${me && html`<${Usher} key="usher ${me.playerId}" />`}
    <${Screen} me=${me} />
    <${Toasts} />`;
}

ignoreSecondTaps();
applyDeckColours();
keepConnected();
if (session.get()) refreshIdentity().catch(() => {});
const root = document.getElementById("app");
root.replaceChildren();
render(html`<${App} />`, root);
