import { useEffect, useState } from "../ui/html.js";
import { get, listen, send, whenOpen } from "./api.js";

export const MOST_ROWS = 50;
const SEARCH_AGAIN_MS = 1_000;

/** A hook, like `useRemote`: the lobby's rows, newest first, kept up to date by its events. */
export function useOpenTables({ gameType, search, hasSeats }) {
  const [state, setState] = useState({});
  const [version, setVersion] = useState(0);
  useEffect(() => {
    const matches = (row) =>
      row.status !== "playing" &&
      [row.gameType, "all"].includes(gameType) &&
      (row.seatsAvailable > 0 || !hasSeats);
    const put = (row) => (list) => {
      if (!matches(row)) return drop(row)(list);
      if (list.some((old) => old.tableId === row.tableId))
        return list.map((old) => (old.tableId === row.tableId ? row : old));
      return search ? list : [row, ...list].slice(0, MOST_ROWS);
    };
    const drop = (row) => (list) => list.filter((old) => old.tableId !== row.tableId);

    // Events that overtake the list on its way here are applied to it when it arrives.
    let early = [];
    const apply = (change) =>
      early ? early.push(change) : setState((old) => (old.rows ? { rows: change(old.rows) } : old));
    let searchTimer;
    async function load() {
      clearTimeout(searchTimer);
      searchTimer = null;
      const mine = (early = []);
      const query = new URLSearchParams({
        gameType,
        search,
        hasSeats,
        friends: true,
        limit: MOST_ROWS,
      });
      const { tables, error } = await get(`/lobby/tables?${query}`).catch((error) => ({ error }));
      if (early !== mine) return;
      early = null;
      setState({ error, rows: tables && mine.reduce((list, change) => change(list), tables) });
    }
    // Only the server knows which names match a search, so it is asked about new rows.
    function changed(row) {
      apply(put(row));
      if (search) searchTimer ??= setTimeout(load, SEARCH_AGAIN_MS);
    }
    const stopListening = listen({
      JOINED_LOBBY: load,
      TABLE_CREATED: changed,
      TABLE_UPDATED: changed,
      TABLE_REMOVED: (row) => apply(drop(row)),
    });
    const stopJoining = whenOpen(() => send("JOIN_LOBBY", { gameType }));
    return () => {
      early = [];
      clearTimeout(searchTimer);
      stopListening();
      stopJoining();
      send("LEAVE_LOBBY");
    };
  }, [gameType, search, hasSeats, version]);
  return { ...state, reload: () => setVersion(version + 1) };
}
