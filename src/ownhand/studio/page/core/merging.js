// A three-way merge of JSON values.

export class Conflict extends Error {}

const isSame = (first, second) => first === second || JSON.stringify(first) === JSON.stringify(second);
const isObject = (value) => value?.constructor === Object;

// `base` with the changes that made `mine`, and those that made `theirs`. Objects are merged key by key.
export function merged(base, mine, theirs) {
  if (isSame(base, theirs)) return mine;
  if (isSame(base, mine) || isSame(mine, theirs)) return theirs;
  if (!isObject(mine) || !isObject(theirs)) throw new Conflict("That was changed in another tab since");
  const keys = Object.keys({ ...mine, ...theirs });
  const entries = keys.map((key) => [key, merged(base?.[key], mine[key], theirs[key])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
