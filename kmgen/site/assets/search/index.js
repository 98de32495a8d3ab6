// Fetches the parts of the index that a query needs. kmgen/site/search.py describes the files.

import { siteRoot } from "../dom.js";
import MiniSearch from "../vendor/minisearch.min.js";
import { Words } from "./words.js";

const MAX_PREFIX_FILES = 3;
const BM25 = { k: 1.2, b: 0.75, d: 0 };

async function fetchJson(name, options) {
  const response = await fetch(new URL(`assets/kmgen-search/${name}`, siteRoot), options);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.json();
}

export class Index {
  #files = new Map();

  static async load(cache) {
    return Object.assign(new Index(), await fetchJson("index.json", { cache })).#ready();
  }

  #ready() {
    this.words = new Words(this.rules);
    this.averageLength = this.lengths.reduce((sum, each) => sum + each, 0) / this.lengths.length;
    return this;
  }

  /** False once the site has been deployed again. After a rollback, a file's date would not tell. */
  async isCurrent() {
    return (await fetchJson("version.json", { cache: "no-store" })) === this.version;
  }

  #file(name) {
    if (!this.#files.has(name)) this.#files.set(name, fetchJson(`${name}.json?${this.version}`));
    return this.#files.get(name);
  }

  note(id) {
    return this.#file(`notes/${id}`);
  }

  #fileOf(key) {
    return this.starts.findLastIndex((start) => start <= key);
  }

  async #value(key) {
    const number = this.#fileOf(key);
    const terms = number < 0 ? {} : await this.#file(`terms/${number}`);
    return Object.hasOwn(terms, key) ? terms[key] : undefined;
  }

  /** The weight of a term in each note that has it. */
  async postings(key) {
    return decoded([(await this.#value(key)) ?? []]);
  }

  /** Likewise, for all the terms with a prefix together. */
  async prefixPostings(prefix) {
    const first = Math.max(this.#fileOf(prefix), 0);
    const length = Math.min(this.#fileOf(`${prefix}\uffff`) + 1 - first, MAX_PREFIX_FILES);
    const loading = Array.from({ length }, (_, at) => this.#file(`terms/${first + at}`));
    const entries = (await Promise.all(loading)).flatMap(Object.entries);
    return decoded(entries.filter(([key]) => key.startsWith(prefix)).map(([, list]) => list));
  }

  idf(count) {
    return Math.log((this.lengths.length + 1) / (Math.max(count, 1) + 0.5));
  }

  /** The BM25 score of each note in the postings, less the IDF, which the caller chooses. */
  strengths(postings) {
    const [documentIds, fieldLength, frequencies] = [{}, {}, {}];
    for (const [id, weight] of postings) {
      documentIds[id] = id;
      fieldLength[id] = [this.lengths[id]];
      frequencies[id] = (weight >> 1) / 2;
    }
    const documentCount = this.lengths.length;
    const stored = { documentCount, documentIds, fieldLength, storedFields: {} };
    const engine = MiniSearch.loadJS(
      {
        ...stored,
        fieldIds: { text: 0 },
        averageFieldLength: [this.averageLength],
        index: [["term", { 0: frequencies }]],
        serializationVersion: 2,
      },
      { fields: ["text"] },
    );
    const idf = Math.log((documentCount + 1) / (postings.size + 0.5));
    return new Map(engine.search("term", { bm25: BM25 }).map((hit) => [hit.id, hit.score / idf]));
  }

  /** The indexed words with the same initial that are one edit away, and those that are two. */
  async nearWords(word) {
    const known = (await this.#value(` words ${[...word][0]}`))?.split(" ") ?? [];
    const engine = new MiniSearch({ fields: ["id"] });
    engine.addAll(known.filter((id) => Math.abs(id.length - word.length) < 3).map((id) => ({ id })));
    return [1, 2].map((fuzzy) => engine.search(word, { fuzzy }).map((hit) => hit.id));
  }
}

function decoded(lists) {
  const weights = new Map();
  for (const list of lists) {
    for (let at = 0, id = 0; at < list.length; at += 2) {
      id += list[at];
      const [known, weight] = [weights.get(id) ?? 0, list[at + 1]];
      weights.set(id, known + weight - (known & weight & 1));
    }
  }
  return weights;
}
