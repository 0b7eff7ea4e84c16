// The one link by which people enter.

import { post } from "../net/api.js";
import { href } from "../state/route.js";
import { savedStore } from "../state/store.js";
import { useTask } from "../ui/form.js";
import { useEffect } from "../ui/html.js";

const MOST_KEPT = 50;

// `[competitionId, token]`, newest first. The server cannot tell a token again.
const tokens = savedStore("tableside.entry-tokens", []);

export const tokenOf = (id) => tokens.get().find(([other]) => other === id)?.[1];

export function keepToken(id, token) {
  const others = tokens.get().filter(([other]) => other !== id);
  tokens.set([[id, token], ...others].slice(0, MOST_KEPT));
}

/** A hook: `{url, error, reload}`. Only the organiser can get a token that this browser lacks. */
export function useEntryLink({ competitionId: id, visibility, isOrganiser }) {
  tokens.use();
  const token = tokenOf(id);
  const lacksToken = visibility !== "public" && !token;
  const task = useTask(async () =>
    keepToken(id, (await post(`/competitions/${id}/join-link`)).token),
  );
  useEffect(() => void (lacksToken && isOrganiser && task.run()), []);
  const path = `/competitions/${id}${token ? `?token=${encodeURIComponent(token)}` : ""}`;
  return { url: !lacksToken && location.origin + href(path), error: task.error, reload: task.run };
}
