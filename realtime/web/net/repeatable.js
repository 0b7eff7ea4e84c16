import { useRef } from "../ui/html.js";
import { randomId } from "./api.js";

/**
 * A hook that wraps `send(request, id)`. A request whose reply was lost may have been carried out,
 * so it keeps its id when the same form sends it again. If the form sends another request first,
 * `abandon` gets the old id.
 */
export function useRepeatable(send, abandon) {
  const unanswered = useRef();
  return async (request) => {
    const text = JSON.stringify(request);
    if (unanswered.current?.text !== text) {
      if (unanswered.current) await abandon?.(unanswered.current.id);
      unanswered.current = { text, id: randomId() };
    }
    try {
      const answer = await send(request, unanswered.current.id);
      unanswered.current = null;
      return answer;
    } catch (error) {
      if (error.final) unanswered.current = null;
      throw error;
    }
  };
}
