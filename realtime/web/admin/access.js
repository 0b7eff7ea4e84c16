// The notice, who may come in, and the invitations.

import { ConfirmButton } from "../ui/confirm.js";
import { Dialog } from "../ui/dialog.js";
import { Field, Form, useTask } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { LinkBox } from "../ui/link-box.js";
import { attempt } from "../ui/toasts.js";
import { count } from "../ui/words.js";
import { moment } from "./format.js";
import { usePage } from "./paging.js";

const INVITATION_ROWS = 5;

const DURATIONS = [
  [60, "An hour"],
  [10, "10 minutes"],
  [24 * 60, "A day"],
  [7 * 24 * 60, "A week"],
];
const CLOSINGS = {
  nothing: ["Nothing", "Anybody can come in."],
  "sign-ups": ["Sign-ups", "A new account or bot needs an invitation. Guests can still come."],
  newcomers: ["Sign-ups and new guests", "Those who are here can stay. Anybody new needs an invitation."],
  server: ["The whole server", "Everybody who is not invited is shut out, even in the middle of a game."],
};

export function Notice({ actAndSay, notice }) {
  const task = useTask(({ text, minutes }) => actAndSay("notice", "POST", { text, minutes: +minutes }));
  return html`<section class="panel stack" aria-label="Notice">
    <h2>Notice to everybody</h2>
    ${
      notice &&
      html`<div class="row">
        <div class="grow">
          <p>${notice.text}</p>
          <p class="hint">Up until ${moment(notice.until)}</p>
        </div>
        <button class="small" onClick=${attempt(() => actAndSay("notice", "DELETE"))}>Take it down</button>
      </div>`
    }
    <${Form} key=${notice?.until} task=${task} submit=${notice ? "Replace it" : "Put it up"} secondary>
      <div class="fields">
        <${Field} label="Text" name="text" maxlength="300" autocomplete="off" />
        <${Field} label="For" name="minutes" options=${DURATIONS} />
      </div>
    <//>
  </section>`;
}

export function Access(desk) {
  const { actAndSay, closed } = desk;
  const [picked, setPicked] = useState();
  const shown = picked ?? closed;
  const apply = () => actAndSay("access", "POST", { closed: shown }).then(() => setPicked());
  return html`<section class="panel stack" aria-label="Access">
    <h2>Who can come in</h2>
    <${Field}
      label="Closed to all but the invited"
      options=${Object.entries(CLOSINGS).map(([value, [text]]) => [value, text])}
      value=${shown}
      hint=${CLOSINGS[shown][1]}
      onChange=${(event) => setPicked(event.target.value)}
    />
    ${shown !== closed && html`<button class="primary" onClick=${attempt(apply)}>Apply</button>`}
    <${Invitations} ...${desk} />
  </section>`;
}

function Invitations({ call, act, actAndSay, acted }) {
  const [isInviting, setInviting] = useState(false);
  const [page, pager] = usePage(call, "invitations", {}, [acted], { rows: INVITATION_ROWS });
  const draw = ({ invitationId, note, usesLeft, expiresAt, used, players }) => {
    const names = players.map(({ username }) => username).join(", ");
    const more = used > players.length ? ` and ${used - players.length} more` : "";
    const isLive = usesLeft > 0 && Date.parse(expiresAt) > Date.now();
    const link = isLive ? `${count(usesLeft, "use")} left, until ${moment(expiresAt)}` : "Its link is spent";
    return html`<li key=${invitationId}>
      <div class="grow">
        <p><bdi>${note || (expiresAt ? "A link" : "Invited by name")}</bdi></p>
        ${expiresAt && html`<p class="hint">${link}</p>`}
        ${used > 0 && html`<p class="hint">Held by <bdi>${names}</bdi>${more}</p>`}
      </div>
      <${ConfirmButton}
        class="small danger"
        text="Withdraw"
        warning=${used > 0 && `${count(used, "player")} will no longer be invited.`}
        onConfirm=${() => actAndSay(`invitations/${invitationId}`, "DELETE")}
      />
    </li>`;
  };
  return html`<div class="row">
      <h3 class="grow">Invitations</h3>
      <button class="small" onClick=${() => setInviting(true)}>New invitation</button>
    </div>
    ${page?.total > 0 && html`<ul class="entries">${page.invitations.map(draw)}</ul>`}
    ${page?.total === 0 && html`<p class="muted">There are none.</p>`} ${pager}
    ${isInviting && html`<${NewInvitation} act=${act} onClose=${() => setInviting(false)} />`}`;
}

function NewInvitation({ act, onClose }) {
  const [made, setMade] = useState();
  const task = useTask(({ note, uses, days }) =>
    act("invitations", "POST", { note, uses: +uses, days: +days }).then(setMade),
  );
  return html`<${Dialog} title="New invitation" onClose=${onClose}>
    ${
      made
        ? html`<${LinkBox} url=${made.url} title="An invitation" about="It is shown only this once." />`
        : html`<${Form} task=${task} submit="Make the link">
            <${Field} label="Note" name="note" maxlength="100" placeholder="Whom it is for" hint="Only you see this." />
            <${Field} label="Players who can use it" name="uses" type="number" min="1" max="1000" defaultValue="1" />
            <${Field} label="Days for which it works" name="days" type="number" min="1" max="365" defaultValue="7" />
          <//>`
    }
  <//>`;
}
