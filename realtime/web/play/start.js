// Sets a new tabletop, with standard cards or from pack files, and goes to its first seat.

import { sessionHeaders } from "../net/api.js";
import { Choice, useTask } from "../ui/form.js";
import { classes, html, useEffect, useRef, useState } from "../ui/html.js";
import { readyTable } from "./ready-table.js";

const DAY_SECONDS = 86_400;
const LARGEST_FILE_MIB = 2;
const SEATS = [
  [1, "Just me"],
  [2, "2 seats"],
  [3, "3 seats"],
  [4, "4 seats"],
];
const DECKS = [
  [true, "One shared deck"],
  [false, "A deck each"],
];

async function post(path, body) {
  const options = {
    method: "POST",
    headers: { "Content-Type": "application/json", ...sessionHeaders() },
    body: JSON.stringify(body),
  };
  const reply = await fetch(path, options).catch(() => null);
  const answer = await reply?.json().catch(() => null);
  if (answer && reply.ok) return answer;
  throw new Error(answer?.message ?? "The server cannot be reached. Try again in a moment.");
}

async function open(request) {
  const lobby = await post("/v1/lobbies", { ttlSeconds: DAY_SECONDS, ...request });
  location.assign(lobby.seats[0].url);
}

/** As the server takes it: with its content in base64. */
function readFile(file) {
  return new Promise((resolve, reject) => {
    const refuse = (why) => reject(new Error(`${file.name} ${why}.`));
    if (file.size > LARGEST_FILE_MIB * 2 ** 20) {
      return refuse(`is larger than ${LARGEST_FILE_MIB} MiB`);
    }
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, content: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => refuse("cannot be read");
    reader.readAsDataURL(file);
  });
}

const Failure = ({ error }) => error && html`<p class="error" role="alert">${error.message}</p>`;

function Ready() {
  const [seats, setSeats] = useState(2);
  const [shared, setShared] = useState(true);
  const task = useTask(() => open(readyTable(seats, shared)));
  return html`<div class="stack">
    <p class="muted">Cards, dice and counters on a table. You keep the rules yourselves.</p>
    <${Choice} label="Seats" options=${SEATS} value=${seats} onChange=${setSeats} />
    ${seats > 1 && html`<${Choice} label="Decks" options=${DECKS} value=${shared} onChange=${setShared} />`}
    <${Failure} error=${task.error} />
    <button class="primary" aria-busy=${task.busy} onClick=${task.run}>Open a table</button>
  </div>`;
}

/** A hook: what the server makes of the files, as `{request, warnings}` or `{error}`. */
function useDraft(files) {
  const [draft, setDraft] = useState({});
  useEffect(() => {
    let current = true;
    const keep = (outcome) => current && setDraft({ ...outcome, files });
    if (files.length) post("/v1/drafts", { files }).then(keep, (error) => keep({ error }));
    return () => (current = false);
  }, [files]);
  return draft.files === files ? draft : {};
}

/** The choices that are left once the files have been read. A whole request leaves none. */
function Setting({ files, draft: { request, warnings, whole } }) {
  const own = files.filter((_, index) => !whole && request.packs[index].scope === "player");
  const [chosen, setSeats] = useState(2);
  const [shared, setShared] = useState(true);
  const seats = Math.max(chosen, own.length);
  const mayCopy = own.length === 1 && seats > 1;
  const task = useTask(async () => {
    if (whole) return open(request);
    const copies = Array(mayCopy && !shared ? seats - 1 : 0).fill(own[0]);
    await open((await post("/v1/drafts", { files: [...files, ...copies], seats })).request);
  });
  const options = SEATS.filter(([number]) => number >= own.length);
  return html`${
      warnings.length > 0 &&
      html`<ul class="slips" aria-label="Warnings">
        ${warnings.map((warning) => html`<li>${warning}</li>`)}
      </ul>`
    }
    ${!whole && html`<${Choice} label="Seats" options=${options} value=${seats} onChange=${setSeats} />`}
    ${mayCopy && html`<${Choice} label="Decks" options=${DECKS} value=${shared} onChange=${setShared} />`}
    <${Failure} error=${task.error} />
    <button class="primary" aria-busy=${task.busy} onClick=${task.run}>Open this table</button>`;
}

/** Whom a file is for, once that is known. */
function role({ request, whole }, index) {
  if (!request || whole) return whole && "Whole table";
  const players = request.packs.filter(({ scope }) => scope === "player");
  const seat = players.indexOf(request.packs[index]);
  return seat < 0 ? "Shared" : players.length > 1 && `Seat ${seat + 1}`;
}

/** Takes files that are dropped anywhere on it. Its `children` show until it has one. */
function FromFiles({ children }) {
  const [files, setFiles] = useState([]);
  const [hovering, setHovering] = useState(false);
  const input = useRef();
  const draft = useDraft(files);
  // One task for every step, so that each clears the last one's error.
  const task = useTask((step) => step());
  const add = (chosen) =>
    task.run(async () => {
      const added = await Promise.all([...chosen].map(readFile));
      // A file that comes again has been mended, and keeps its seat.
      setFiles([...new Map([...files, ...added].map((file) => [file.name, file])).values()]);
    });
  const hover = (over) => (event) => {
    event.preventDefault();
    setHovering(over);
    if (event.type === "drop") add(event.dataTransfer.files);
  };
  const choose = ({ target }) => {
    add(target.files);
    target.value = "";
  };
  const row = (file, index) =>
    html`<li key=${file.name}>
      <span class="grow clip">${file.name}</span>
      ${role(draft, index) && html`<span class="badge">${role(draft, index)}</span>`}
      <button
        class="quiet small"
        aria-label="Remove ${file.name}"
        onClick=${() => task.run(() => setFiles(files.filter((other) => other !== file)))}
      >
        Remove
      </button>
    </li>`;
  return html`<div
    class="stack tabletop-start"
    onDragOver=${hover(true)}
    onDragLeave=${hover(false)}
    onDrop=${hover(false)}
  >
    <link rel="stylesheet" href="/app/play/start.css" />
    ${files.length === 0 && children}
    <div class=${classes("pack-drop stack", hovering && "hovering")}>
      <div class="row">
        <p class="grow hint">
          ${"For your own cards, drop a "}<a href="/llms.txt">pack file</a
          >${" here, or one for each seat."}
        </p>
        <button class="small" onClick=${() => input.current.click()}>Choose files</button>
        <input ref=${input} type="file" accept=".json,.tbpp" multiple hidden onChange=${choose} />
      </div>
      ${
        files.length > 0 &&
        html`<ul class="list" aria-label="Files">
          ${files.map(row)}
        </ul>`
      }
      <${Failure} error=${task.error ?? draft.error} />
    </div>
    ${files.length > 0 && !draft.files && html`<p class="hint" role="status">Reading…</p>`}
    ${draft.request && html`<${Setting} files=${files} draft=${draft} />`}
  </div>`;
}

export function TabletopStart() {
  return html`<${FromFiles}><${Ready} /><//>`;
}
