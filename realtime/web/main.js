// The frame around every screen, and the choice of screen.

import { Usher } from "./competitions/usher.js";
import { client, connection, keepConnected, session, shutOut } from "./net/api.js";
import { refreshIdentity } from "./net/identity.js";
import { Home } from "./pages/home.js";
import { Inbox } from "./pages/inbox.js";
import { NoSession } from "./pages/no-session.js";
import { applyDeckColours } from "./state/preferences.js";
import { href, route } from "./state/route.js";
import { html, render, useEffect } from "./ui/html.js";
import { hearNotice, NoticeBar, operatorsNotice } from "./ui/notice-bar.js";
import { lazy, Notice } from "./ui/screen.js";
import { ShutOut } from "./ui/shut-out.js";
import { ignoreSecondTaps } from "./ui/taps.js";
import { Toasts } from "./ui/toasts.js";

const account = (name) => lazy(() => import("./pages/account.js"), name);
const Link = lazy(() => import("./pages/link.js"), "Link");
const OwnAccount = lazy(() => import("./pages/own-account.js"), "OwnAccount");
const Verified = account("Verified");

// These make no guest, so that a link's preview leaves nothing behind.
const OPEN_SCREENS = new Map([
  ["join", Link],
  ["spectate", Link],
  ["move", lazy(() => import("./pages/device.js"), "Arrive")],
  ["invitation", lazy(() => import("./pages/invitation.js"), "Invitation")],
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

function Screen({ me, refusal }) {
  const where = route.use();
  const address = `${where.screen}/${where.id}`;
  useEffect(() => void scrollTo(0, 0), [address]);
  const Open = OPEN_SCREENS.get(where.screen);
  if (refusal && (!Open || Open === Link)) {
    return html`<${ShutOut} refusal=${refusal}>${me && html`<${OwnAccount} dataOnly />`}<//>`;
  }
  if (Open) return html`<${Open} key=${address} me=${me} ...${where} />`;
  const Own = PLAYER_SCREENS.get(where.screen);
  if (!Own) return html`<${Notice} title="Nothing here">This address leads nowhere.<//>`;
  if (!me) return html`<${NoSession} />`;
  return html`<${Own} key="${address}/${me.playerId}" me=${me} ...${where} />`;
}

function App() {
  const me = session.use();
  const refusal = shutOut.use();
  const isLost = connection.use() === "lost" && !refusal;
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
      ${isLost && html`<p class="reconnecting">Reconnecting…</p>`}
    </div>
    <${NoticeBar} asks=${!me || Boolean(refusal)} />
    ${me && !refusal && html`<${Inbox} key=${me.playerId} />`}
    ${me && !refusal && html`<${Usher} key="usher ${me.playerId}" />`}
    <${Screen} me=${me} refusal=${refusal} />
    <${Toasts} />`;
}

ignoreSecondTaps();
applyDeckColours();
client.on("NOTICE", ({ text }) => hearNotice(text));
// A new socket is told of any notice that is still up.
connection.watch((state) => state === "open" && operatorsNotice.set(null));
keepConnected();
if (session.get()) refreshIdentity().catch(() => {});
const root = document.getElementById("app");
root.replaceChildren();
render(html`<${App} />`, root);
