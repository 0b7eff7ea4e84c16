// One competition, kept up to date.

import { get, listen, post, send, session, whenOpen } from "../net/api.js";
import { useEffect, useMemo, useReducer } from "../ui/html.js";

// As many as the socket carries.
const ROWS = 100;
const OWN_ROW_EVERY_MS = 10_000;
const RETRY_MS = 5_000;

function follow(id, changed) {
  const path = `/competitions/${id}`;
  const live = { competition: null, error: null };
  let pushes = 0;
  let isWanted = true;
  let ownRowTimer, retryTimer;

  function keep(news) {
    const competition = { ...live.competition, ...news };
    if (news.standings) competition.heardAt = performance.now();
    changed(Object.assign(live, { competition, error: null }));
  }

  /** If the socket has spoken since `pushesBefore`, it may know better than this answer. */
  function keepAnswer(view, pushesBefore) {
    const { me, isOrganiser } = view;
    if (live.competition && pushes !== pushesBefore)
      keep({ isOrganiser, me: ownRow(live.competition) ?? me });
    else keep(view);
  }

  const ownRow = ({ standings }) =>
    standings.find(({ playerId }) => playerId === session.get()?.playerId);

  async function readOwnRow() {
    const view = await get(`${path}?limit=0`).catch(() => null);
    ownRowTimer = null;
    if (view) keep({ me: view.me });
  }

  function hear({ competition }) {
    if (competition.competitionId !== id || !live.competition) return;
    pushes += 1;
    const row = ownRow(competition);
    const isWhole = competition.standings.length === competition.entrants;
    keep(row || isWhole ? { ...competition, me: row ?? null } : competition);
    if (!row && live.competition.me) ownRowTimer ??= setTimeout(readOwnRow, OWN_ROW_EVERY_MS);
  }

  live.reload = async () => {
    const pushesBefore = pushes;
    try {
      keepAnswer(await get(`${path}?limit=${ROWS}`), pushesBefore);
      if (isWanted) send("FOLLOW_COMPETITION", { competitionId: id });
    } catch (error) {
      changed(Object.assign(live, { error }));
      clearTimeout(retryTimer);
      if (isWanted && !error.final) retryTimer = setTimeout(live.reload, RETRY_MS);
    }
  };
  /** Posts an action. Most answer with the competition as it then is. */
  live.call = async (action, body) => {
    const pushesBefore = pushes;
    const answer = await post(`${path}/${action}`, body);
    if (answer.standings) keepAnswer(answer, pushesBefore);
    return answer;
  };
  live.start = () => {
    if (!id) return;
    const stops = [listen({ COMPETITION: hear }), whenOpen(live.reload)];
    return () => {
      isWanted = false;
      stops.forEach((stop) => stop());
      [ownRowTimer, retryTimer].forEach(clearTimeout);
      send("UNFOLLOW_COMPETITION", { competitionId: id });
    };
  };
  return live;
}

/**
 * A hook: `{competition, error, reload, call}`. The competition is the server's view, with
 * `heardAt`, from which its clocks count down.
 */
export function useCompetition(id) {
  const [, changed] = useReducer((count) => count + 1, 0);
  const live = useMemo(() => follow(id, changed), [id]);
  useEffect(live.start, [live]);
  return live;
}
