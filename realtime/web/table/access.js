// The words for who may see a table and who may sit at it, from the widest to the narrowest.

export const VISIBILITIES = [
  ["public", "Everybody"],
  ["friends-only", "My friends"],
  ["private", "Only me"],
];

const JOIN_POLICIES = [
  ["open", "Everybody"],
  ["friends-only", "My friends"],
  ["invite-only", "Link or invite"],
];

/** Nobody may sit at a table that they cannot find. */
export const policiesFor = (visibility) =>
  JOIN_POLICIES.slice(VISIBILITIES.findIndex(([value]) => value === visibility));
