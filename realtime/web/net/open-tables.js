import { useEffect, useState } from "../ui/html.js";
import { get } from "./api.js";
import { listen, send, whenOpen } from "./socket.js";

export const MOST_ROWS = 50;

/** A hook: the lobby's rows, newest first, kept up to date by its events. Null until known. */
export function useOpenTables({ gameType, search, hasSeats }) {
  const [rows, setRows] = useState(null);
  useEffect(() => {
    const matches = (row) =>
      row.status !== "playing" &&
      [row.gameType, "all"].includes(gameType) &&
      (row.seatsAvailable > 0 || !hasSeats) &&
      (row.name ?? "").toLowerCase().includes(search.toLowerCase());
    const put = (row) => (list) => {
      if (!matches(row)) return drop(row)(list);
      if (!list.some((old) => old.tableId === row.tableId))
        return [row, ...list].slice(0, MOST_ROWS);
      return list.map((old) => (old.tableId === row.tableId ? row : old));
    };
    const drop = (row) => (list) => list.filter((old) => old.tableId !== row.tableId);

    // Events that overtake the list on its way here are applied to it when it arrives.
    let early = [];
    const apply = (change) => (early ? early.push(change) : setRows(change));
    async function load() {
      const mine = (early = []);
      const query = new URLSearchParams({ gameType, search, hasSeats, limit: MOST_ROWS });
      const answer = await get(`/lobby/tables?${query}`).catch(() => ({ tables: [] }));
      if (early !== mine) return;
      early = null;
      setRows(mine.reduce((list, change) => change(list), answer.tables));
    }
    const stopListening = listen({
      JOINED_LOBBY: load,
      TABLE_CREATED: (row) => apply(put(row)),
      TABLE_UPDATED: (row) => apply(put(row)),
      TABLE_REMOVED: (row) => apply(drop(row)),
    });
    const stopJoining = whenOpen(() => send("JOIN_LOBBY", { gameType }));
    return () => {
      early = [];
      stopListening();
      stopJoining();
      send("LEAVE_LOBBY");
    };
  }, [gameType, search, hasSeats]);
  return rows;
}
