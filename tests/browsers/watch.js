// Keeps a page's errors where a test can read them, even after a reload.
{
  const note = (text) => (sessionStorage.errors = `${sessionStorage.errors ?? ""}${text}\n`);
  const on = (type, describe) => addEventListener(type, (event) => note(describe(event)), true);
  on("error", ({ message, filename, lineno, target }) =>
    message ? `${message} (${filename}:${lineno})` : `Not loaded: ${target.outerHTML}`,
  );
  on("unhandledrejection", ({ reason }) => `${reason} ${reason?.stack}`);
  on("securitypolicyviolation", (event) => `${event.violatedDirective}: ${event.blockedURI}`);
  console.error = (...parts) => note(parts.join(" "));

  const send = fetch;
  window.fetch = async (...request) => {
    const reply = await send(...request);
    if (!reply.ok) note(`${reply.status} from ${reply.url}`);
    return reply;
  };

  localStorage.setItem("tableside.pace", '"instant"');
  // A test clicks faster than a person, so two clicks on one spot would pass for a double tap.
  addEventListener("pointerup", () => dispatchEvent(new Event("input")));
}
