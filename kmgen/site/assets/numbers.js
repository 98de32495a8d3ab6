// A record's number in any spelling, for every search and filter field.

const NUMBER = /^(?:\S+:)?(?:[a-z]{2,5}|decision|record)?[\s\p{Pd}_.:]*(?:no\.? ?)?#?(\d{1,8})[.:]?$/u;
const PREFIX = /^(?:\S+:)?(?:(?:adr|dr|decision|record|no)(?![a-z])|[#\d])/;

function digits(text) {
  const found = NUMBER.exec(text);
  return found && Number(found[1]);
}

const plain = (text) => (text ?? "").normalize("NFKC").trim().toLowerCase();

/** 32 for `ADR 32`, `adr-32`, `ADR-032`, `adr32`, `#32` or `0032`. Null for any other query. */
export function recordNumber(query) {
  return PREFIX.test(plain(query)) ? digits(plain(query)) : null;
}

/** A test of whether a code, such as `ADR-032`, is the one that the query names. */
export function numberMatcher(query) {
  const number = recordNumber(query);
  return (code) => number !== null && digits(plain(code)) === number;
}

/** The items that the query names by number, then the others that `fits`, in their order. */
export function numberFirst(query, items, codeOf, fits) {
  const isNamed = numberMatcher(query);
  const named = new Set(items.filter((item) => isNamed(codeOf(item))));
  return [...named, ...items.filter((item) => !named.has(item) && fits(item))];
}
