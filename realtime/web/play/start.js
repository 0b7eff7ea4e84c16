// Sets a new tabletop, with standard cards or from pack files, and goes to its first seat.

import { Choice, useTask } from "../ui/form.js";
import { classes, html, useRef, useState } from "../ui/html.js";
import { readyTable, tableOfPacks, takesSeat } from "./requests.js";

const LARGEST_FILE_MIB = 2;
const SEATS = [
  [1, "Just me"],
  [2, "2 seats"],
  [4, "4 seats"],
];
const DECKS = [
  [true, "One shared deck"],
  [false, "A deck each"],
];

async function call(path, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const reply = await fetch(path, options).catch(() => null);
  const answer = await reply?.json().catch(() => null);
  if (answer && reply.ok) return answer;
  const message = answer?.message ?? "The server cannot be reached. Try again in a moment.";
  throw new Error(message, { cause: answer?.details });
}

async function open(body) {
  location.assign((await call("/v1/lobbies", body)).seats[0].url);
}

async function readFile(file) {
  if (file.size > LARGEST_FILE_MIB * 2 ** 20) {
    throw new Error(`${file.name} is larger than ${LARGEST_FILE_MIB} MiB.`);
  }
  try {
    return { name: file.name, content: JSON.parse(await file.text()) };
  } catch (error) {
    throw new Error(`${file.name} cannot be read as JSON: ${error.message}`);
  }
}

const isWholeTable = (content) => Array.isArray(content?.packs) && "layout" in content;

async function openFiles(files) {
  const contents = files.map((file) => file.content);
  const whole = files.find((file) => isWholeTable(file.content));
  if (whole && files.length > 1) {
    throw new Error(`${whole.name} describes a whole table. Remove the other files.`);
  }
  try {
    await open(whole?.content ?? tableOfPacks(contents, (await call("/v1/layouts")).layouts));
  } catch (error) {
    const file = whole ?? files[error.cause?.pack_index];
    throw file ? new Error(`${file.name}: ${error.message}`) : error;
  }
}

const Failure = ({ task }) =>
  task.error && html`<p class="error" role="alert">${task.error.message}</p>`;

function Ready() {
  const [seats, setSeats] = useState(2);
  const [shared, setShared] = useState(true);
  const task = useTask(() => open(readyTable(seats, shared)));
  return html`<div class="stack">
    <p class="muted">Cards, dice and counters on a table. You keep the rules yourselves.</p>
    <${Choice} label="Seats" options=${SEATS} value=${seats} onChange=${setSeats} />
    ${seats > 1 && html`<${Choice} label="Decks" options=${DECKS} value=${shared} onChange=${setShared} />`}
    <${Failure} task=${task} />
    <button class="primary" aria-busy=${task.busy} onClick=${task.run}>Open a table</button>
  </div>`;
}

/** Takes files that are dropped anywhere on it. Its `children` show until it has one. */
function FromFiles({ children }) {
  const [files, setFiles] = useState([]);
  const [hovering, setHovering] = useState(false);
  const input = useRef();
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
  const seated = files.filter((file) => takesSeat(file.content));
  const row = (file) =>
    html`<li key=${file.name}>
      <span class="grow clip">${file.name}</span>
      <span class="badge"
        >${seated.includes(file) ? `Seat ${seated.indexOf(file) + 1}` : "Table"}</span
      >
      <button
        class="quiet small"
        aria-label="Remove ${file.name}"
        onClick=${() => task.run(() => setFiles(files.filter((other) => other !== file)))}
      >
        Remove
      </button>
    </li>`;
  return html`<div
    class="stack"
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
          >${" here for each seat."}
        </p>
        <button class="small" onClick=${() => input.current.click()}>Choose files</button>
        <input ref=${input} type="file" accept=".json,.tbpp" multiple hidden onChange=${choose} />
      </div>
      ${
        files.length > 0 &&
        html`<ul class="list">
          ${files.map(row)}
        </ul>`
      }
      <${Failure} task=${task} />
      ${
        files.length > 0 &&
        html`<button
          class="primary"
          aria-busy=${task.busy}
          onClick=${() => task.run(() => openFiles(files))}
        >
          Open with these packs
        </button>`
      }
    </div>
  </div>`;
}

export function TabletopStart() {
  return html`<${FromFiles}><${Ready} /><//>`;
}
