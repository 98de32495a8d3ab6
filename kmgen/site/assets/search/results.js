// From a query and filters to notes in order, each with its passage.

import { recordNumber } from "../numbers.js";
// Named here too, so that a slow connection fetches them along with the modules that use them.
import "../vendor/minisearch.min.js";
import "../vendor/stemmer.min.js";
import "./words.js";
import { Index } from "./index.js";
import { bestPassage, literal, occurrences } from "./passages.js";
import { NEIGHBOURS, Ranking } from "./ranking.js";

// The index has no positions, so the best notes' texts are read for phrases and exact matches.
const READ = 16;
const MAX_QUERY = 5000;
const MAX_LITERAL = 500;
const PAGE_SIZE = 8;
// Any word is enough for a match, so notes that score far below the best are left out.
const MIN_SHARE = 0.2;
// BM25 saturates, so it barely tells a word in the title from one that the body repeats.
const TITLE = 0.25;
const [EXACT, NUMBERED, NAMED] = [1, 2, 3];
let loading;

export function loadIndex(cache = "no-cache") {
  loading ??= Index.load(cache).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** Searches, and searches again if the site was deployed since the index was loaded. */
export async function search(query, filters) {
  const index = await loadIndex();
  const [current, found] = await Promise.allSettled([index.isCurrent(), find(index, query, filters)]);
  if (current.value && found.value) return found.value;
  loading = undefined;
  return find(await loadIndex("reload"), query, filters);
}

async function find(index, asked, filters) {
  const query = asked.trim().slice(0, MAX_QUERY);
  const number = recordNumber(query);
  const keys = Object.entries(filters).map(([name, value]) => ` ${name} ${value}`);
  const [own, ...allowed] = await Promise.all([
    number === null ? new Map() : index.postings(` number ${number}`),
    ...keys.map((key) => index.postings(key)),
  ]);
  // A bare number may also be a port or an error code.
  const text = own.size ? `adr${number} ${/^\d+$/.test(query) ? query : ""}` : query;
  const ranking = await new Ranking(index).rank(text);
  const passes = (id) => allowed.every((postings) => postings.has(id));
  const ids = [...new Set([...own.keys(), ...ranking.scores.keys()])].filter(passes);
  const hits = ids.map((id) => ({ id, tier: own.has(id) ? NUMBERED : 0, score: ranking.scores.get(id) ?? 0 }));
  hits.sort((a, b) => byRank(a, b) || a.id - b.id);
  const exact = own.size ? undefined : exactPattern(query, ranking);
  const read = async (id) => reading(ranking, await index.note(id), exact);
  const collection = /^(\S+):./.exec(query)?.[1].toLowerCase();
  await Promise.all(
    hits.slice(0, READ).map(async (hit) => {
      const { note, bonus, isExact, isNamed } = await (hit.reading = read(hit.id));
      hit.score += bonus;
      // Or a retired record that was asked for by its title would come after every other match.
      if (isExact || (isNamed && !hit.tier && hit.id in index.retired)) hit.tier = EXACT;
      if (own.has(hit.id) && collection && note.collection.toLowerCase().includes(collection)) hit.tier = NAMED;
    }),
  );
  const floor = MIN_SHARE * hits.reduce((best, hit) => Math.max(best, hit.score), 0);
  const kept = inForceFirst(index, hits.filter((hit) => hit.tier || own.size || hit.score >= floor), passes);
  const result = async (hit) => {
    const { note, matches } = await (hit.reading ?? read(hit.id));
    const successors = await Promise.all(note.successors.map((id) => index.note(id)));
    return { note, successors, places: own.has(hit.id) ? [] : bestPassage(matches) };
  };
  const pages = kept.map((page) => () => Promise.all(page.map(result)));
  const words = [...new Set([...ranking.stems.values()].map(({ key }) => key))];
  return { pages, count: kept.flat().length, words, corrections: ranking.corrections, facets: index.facets };
}

function byRank(a, b) {
  return b.tier - a.tier || b.score - a.score;
}

/** Cuts the hits into pages. A successor takes the place of a retired record, which goes to the end. */
function inForceFirst(index, hits, passes) {
  const all = hits.flatMap((hit) => {
    const successors = index.retired[hit.id]?.filter(passes);
    if (!successors) return hit;
    const heirs = successors.map((id) => ({ id, tier: Math.min(hit.tier, EXACT), score: hit.score }));
    return [...heirs, hit];
  });
  const seen = new Set();
  const distinct = all.sort(byRank).filter(({ id }) => !seen.has(id) && seen.add(id));
  const inForce = (a, b) => b.tier - a.tier || (a.id in index.retired) - (b.id in index.retired);
  distinct.sort(inForce);
  const length = Math.ceil(distinct.length / PAGE_SIZE);
  return Array.from({ length }, (_, at) => distinct.slice(at * PAGE_SIZE, (at + 1) * PAGE_SIZE));
}

/** Code, quoted text and whole sentences count as exact when a note has them verbatim. */
function exactPattern(query, ranking) {
  const isCode = /[_/\\(){}[\]<>=~#$%&*+@^|:]|\.[a-z]|(?<!\S)-[-\w]|^["`]/i.test(query);
  const isPhrase = ranking.length > 3 || ranking.words.tokens(query).some((token) => token.unspaced);
  const text = query.replace(/^["`]+|["`]+$/g, "").trim();
  return (isCode || isPhrase) && text && text.length <= MAX_LITERAL ? literal(text) : undefined;
}

/** Where a note matches, and what its title and adjacent words add to its score. */
function reading(ranking, note, exact) {
  const { words, stems, prefixes, symbols, neighbours } = ranking;
  const [title, body] = [note.title, note.text].map((text) => words.tokens(text));
  const sequence = ` ${[...title, ...body].map((token) => words.stem(token.text)).join(" ")} `;
  const adjacent = neighbours.filter((pair) => sequence.includes(` ${pair.join(" ")} `));
  const weightOf = (stem) => stems.get(stem)?.weight ?? 0;
  const titled = title.flatMap((token) => stems.get(words.stem(token.text)) ?? []).sort((a, b) => a.inTitle - b.inTitle);
  const bonus = [
    ...adjacent.map(([a, b]) => NEIGHBOURS * (weightOf(a) + weightOf(b))),
    ...new Map(titled.map(({ key, inTitle }) => [key, TITLE * inTitle])).values(),
  ].reduce((sum, each) => sum + each, 0);
  const matches = body.flatMap(({ text, start, unspaced }) => {
    const stem = words.stem(text);
    const whole = stems.has(stem) ? stem : prefixes.find((prefix) => stem.startsWith(prefix));
    const share = whole === stem ? 1 : NEIGHBOURS;
    if (whole) return { ...stems.get(whole), weight: share * weightOf(whole), start, end: start + text.length };
    const piece = !unspaced && /[a-z][A-Z]/.test(text) && words.pieces(text).find((each) => stems.has(words.stem(each)));
    return piece ? { ...stems.get(words.stem(piece)), start, end: start + text.length } : [];
  });
  const cited = [...note.text.matchAll(words.number)].filter((found) => stems.has(`adr${found[1]}`));
  const verbatim = exact ? occurrences(note.text, exact, "", 1000) : [];
  const others = [
    ...symbols.flatMap(({ text, weight }) => occurrences(note.text, literal(text), text, weight)),
    ...cited.map(({ 0: text, 1: key, index }) => ({ start: index, end: index + text.length, ...stems.get(`adr${key}`) })),
  ];
  const isExact = verbatim.length > 0 || Boolean(exact && note.title.search(exact) >= 0);
  const named = words.of(note.title.replace(/^\S+\d: /, "")).filter((word) => !words.stopWords.has(word));
  const isNamed = named.length > 0 && named.every((word) => stems.has(words.stem(word)));
  return { note, bonus, isExact, isNamed, matches: [...matches, ...verbatim, ...others] };
}
