import { useEffect, useState } from "../ui/html.js";
import { get } from "./api.js";
import { connection, listen } from "./socket.js";

/**
 * A hook: `{data, error}` of GET `path`. It is read again on `reload()`, after a lost connection, on the
 * socket messages named in `on`, and every `seconds` while the tab shows.
 */
export function useRemote(path, { on = [], seconds } = {}) {
  const [state, setState] = useState({});
  const [version, setVersion] = useState(0);
  const reload = () => setVersion((count) => count + 1);

  useEffect(() => {
    let wanted = Boolean(path);
    const keep = (result) => wanted && setState({ path, ...result });
    if (path) {
      get(path).then(
        (data) => keep({ data }),
        (error) => keep({ error, data: state.path === path ? state.data : undefined }),
      );
    }
    return () => (wanted = false);
  }, [path, version]);

  useEffect(() => {
    let before = connection.get();
    const poll = () => !document.hidden && before !== "lost" && reload();
    const timer = seconds && setInterval(poll, seconds * 1000);
    const stops = [
      () => clearInterval(timer),
      listen(Object.fromEntries(on.map((type) => [type, reload]))),
      connection.watch((now) => {
        // Messages that were sent before the socket opened are never heard.
        if (now === "open" && (before === "lost" || on.length)) reload();
        before = now;
      }),
    ];
    return () => stops.forEach((stop) => stop());
  }, []);

  return { ...(state.path === path && state), reload };
}
