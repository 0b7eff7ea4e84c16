export class TablesideError extends Error {
  name = "TablesideError";

  /** Takes the server's `{error, code, issues}`. There is a `status` only for an HTTP answer. */
  constructor({ error, code, issues = [] }, status = 0) {
    super(error);
    this.code = code;
    this.issues = issues;
    this.status = status;
  }

  /** Whether asking again would get the same refusal. */
  get final() {
    return this.status >= 400 && this.status < 500 && this.status !== 429;
  }
}
