// Scores notes against a query, by the rules and weights of kmgen/search/ranking.py.
// It also takes a synonym of a folder or a tag for that label.

const MAX_WORDS = 24;
const MAX_WORDS_WITH_SYNONYMS = 14;
const MAX_CORRECTIONS = 4;
const MAX_SYMBOLS = 6;
// Weights relative to the word itself: a synonym or longer form, a corrected typo, adjacent words.
const VARIANT = 0.7;
const CORRECTION = 0.8;
export const NEIGHBOURS = 0.25;

export class Ranking {
  scores = new Map();
  corrections = new Map();
  /** For each stem that counts as a match: the query's word, and its weights in a passage and a title. */
  stems = new Map();
  /** The stems that also match longer words. */
  prefixes = [];
  symbols = [];

  constructor(index) {
    this.index = index;
    this.words = index.words;
  }

  async rank(query) {
    const { words } = this;
    const all = words.of(query);
    const keywords = all.filter((word) => !words.stopWords.has(word));
    const distinct = [...new Set(keywords.length ? keywords : all)];
    // Each word costs a request. Of a pasted log, keep the start and the end.
    if (distinct.length > MAX_WORDS) distinct.splice(MAX_WORDS / 2, distinct.length - MAX_WORDS);
    this.isShort = distinct.length <= MAX_WORDS_WITH_SYNONYMS;
    const pieces = words.pieces(query).filter((each) => !all.includes(each)).slice(0, MAX_WORDS);
    const [known] = await Promise.all([
      Promise.all(distinct.map((word) => this.#addWord(word, 1))),
      ...words.symbols(query).slice(0, MAX_SYMBOLS).map((symbol) => this.#addSymbol(symbol)),
      ...pieces.map((piece) => this.#addExtra(piece, NEIGHBOURS)),
      // `time zone` is also written `timezone`, which stands for both words.
      ...(this.isShort ? this.#pairs(all) : []).map((pair) => this.#addExtra(pair.join(""), 2 * VARIANT)),
    ]);
    const unknown = distinct.filter((_, at) => !known[at]).slice(0, MAX_CORRECTIONS);
    const meant = await Promise.all(unknown.map((word) => this.#correct(word)));
    unknown.forEach((word, at) => meant[at] && this.corrections.set(word, meant[at]));
    const added = [...this.corrections.values()].flatMap((each) => each.split(" "));
    const fresh = added.filter((word) => !distinct.includes(word) && !words.stopWords.has(word));
    await Promise.all(fresh.map((word) => this.#addWord(word, CORRECTION)));
    const corrected = all.flatMap((word) => this.corrections.get(word)?.split(" ") ?? word);
    /** The stems of the words that stand side by side in the query. */
    this.neighbours = this.#pairs(corrected).map((pair) => pair.map((word) => words.stem(word)));
    this.length = all.length;
    return this;
  }

  #pairs(all) {
    const pairs = all.slice(1, 4 * MAX_WORDS).map((word, at) => [all[at], word]);
    return pairs.filter((pair) => !pair.some((word) => this.words.stopWords.has(word)));
  }

  #postings(word) {
    return this.index.postings(this.words.stem(word));
  }

  #add(found, weight) {
    for (const [id, strength] of found) {
      this.scores.set(id, (this.scores.get(id) ?? 0) + weight * strength);
    }
  }

  #mark(word, asked, weight, inTitle = weight) {
    const stem = this.words.stem(word);
    if (weight > (this.stems.get(stem)?.weight ?? 0)) this.stems.set(stem, { key: asked, weight, inTitle });
  }

  /** Scores each note by its best form of the word. Resolves to false if it may be a typo. */
  async #addWord(word, confidence) {
    const { index, words } = this;
    const others = this.isShort ? words.synonyms(word) : [];
    // `env` also finds `environment`, and `mongo` finds `mongodb`.
    const isPrefix = /^\p{L}{3,}$/u.test(word);
    const [found, ...variants] = await Promise.all([
      ...[word, ...others].map((each) => this.#postings(each)),
      isPrefix ? index.prefixPostings(words.stem(word)) : new Map(),
    ]);
    if (!found.size && !others.length && !variants.at(-1).size) return false;
    const idf = index.idf(found.size);
    const best = new Map();
    const keep = (postings, weight) => {
      for (const [id, strength] of index.strengths(postings)) {
        best.set(id, Math.max(weight * strength, best.get(id) ?? 0));
      }
    };
    keep(found, idf);
    for (const each of variants) keep(each, VARIANT * Math.min(idf, index.idf(each.size)));
    this.#add(best, confidence);
    // A folder or a tag says what a note is about, however many others mention the word.
    const labels = new Map();
    for (const each of [...variants.slice(0, -1), found]) {
      const labelled = [...each].filter(([, weight]) => weight & 1);
      for (const [id] of labelled) labels.set(id, (each === found ? 1 : VARIANT) * index.idf(labelled.length));
    }
    this.#add(labels, confidence);
    this.#mark(word, word, idf);
    for (const other of others) this.#mark(other, word, idf * NEIGHBOURS, idf * VARIANT);
    if (isPrefix) this.prefixes.push(words.stem(word));
    return true;
  }

  async #addExtra(word, share) {
    if (this.words.stopWords.has(word)) return;
    const found = await this.#postings(word);
    const weight = share * this.index.idf(found.size);
    this.#add(this.index.strengths(found), weight);
    this.#mark(word, word, weight);
  }

  async #addSymbol(symbol) {
    const found = await this.index.postings(` symbol ${symbol}`);
    const weight = this.index.idf(found.size);
    this.#add([...found.keys()].map((id) => [id, 1]), weight);
    if (found.size) this.symbols.push({ text: symbol, weight });
  }

  /** The closest indexed spelling, preferring one that fits the rest of the query. */
  async #correct(word) {
    if (!/^\p{L}{4,30}$/u.test(word)) return undefined;
    const [near, far] = await this.index.nearWords(word);
    const swaps = [...word].slice(1).map((next, at) => word.slice(0, at) + next + word[at] + word.slice(at + 2));
    const swapped = swaps.filter((each) => far.includes(each));
    const groups = [
      // One letter changed or added in a short word mostly makes another real word.
      [...near.filter((each) => each.length > word.length), ...swapped],
      word.length > 4 ? [...near, swaps[0]] : [],
      word.length >= 9 ? far : [],
    ];
    for (const candidates of groups) {
      const fits = await Promise.all(candidates.slice(0, 8).map((each) => this.#fit(each)));
      const [best] = fits.filter((fit) => fit.count).sort((a, b) => b.score - a.score || b.count - a.count);
      if (best) return best.word;
    }
    return this.#split(word);
  }

  async #fit(word) {
    const ids = [...(await this.#postings(word)).keys()];
    const score = ids.reduce((best, id) => Math.max(best, this.scores.get(id) ?? 0), 0);
    return { word, score, count: ids.length };
  }

  /** Two words that some note has, for a query that left out the space between them. */
  async #split(word) {
    for (let cut = word.length - 3; cut >= 3; cut--) {
      const halves = [word.slice(0, cut), word.slice(cut)];
      if (halves.some((half) => this.words.stopWords.has(half))) continue;
      const first = await this.#postings(halves[0]);
      const second = first.size ? await this.#postings(halves[1]) : [];
      if ([...second].some(([id]) => first.has(id))) return halves.join(" ");
    }
    return undefined;
  }
}
