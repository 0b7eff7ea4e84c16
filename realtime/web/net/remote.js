import { useEffect, useRef, useState } from "../ui/html.js";
import { connection, get, listen } from "./api.js";

/**
 * A hook: `{data, error}` of GET `path`. It is read again on `reload()`, after a lost connection, on the
 * socket messages named in `on`, and every `seconds` while the tab shows.
 */
export function useRemote(path, { on = [], seconds } = {}) {
  const [state, setState] = useState({});
  const [version, setVersion] = useState(0);
  const asking = useRef(false);
  const reload = () => setVersion((count) => count + 1);

  useEffect(() => {
    let wanted = Boolean(path);
    asking.current = wanted;
    const keep = (result) => {
      if (!wanted) return;
      asking.current = false;
      setState({ path, ...result });
    };
    if (path) {
      get(path).then(
        (data) => keep({ data }),
        (error) => keep({ error, data: state.path === path ? state.data : undefined }),
      );
    }
    return () => (wanted = false);
  }, [path, version]);

  // A slow answer must not be overtaken by the next poll, and dropped.
  useEffect(() => {
    if (!seconds || !state.path || state.error?.final) return;
    const poll = () => !document.hidden && connection.get() !== "lost" && reload();
    const timer = setInterval(() => asking.current || poll(), seconds * 1000);
    return () => clearInterval(timer);
  }, [state]);

  useEffect(() => {
    let before = connection.get();
    const stops = [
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
