import { sessionHeaders } from "./api.js";

/** Saves GET `path` as a file. A plain link could not carry the session's headers. */
export async function download(path, fileName) {
  const reply = await fetch(`/api${path}`, { headers: sessionHeaders() }).catch(() => null);
  if (!reply?.ok) throw new Error("The file could not be fetched. Try again in a moment.");
  const address = URL.createObjectURL(await reply.blob());
  Object.assign(document.createElement("a"), { href: address, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
