// The words for who may see a table and who may sit at it, from the widest to the narrowest.

export const VISIBILITIES = [
  ["public", "Everybody"],
  ["friends-only", "My friends"],
  ["private", "Only me"],
];

export const JOIN_POLICIES = [
  ["open", "Everybody"],
  ["friends-only", "My friends"],
  ["invite-only", "By link or invite"],
];
