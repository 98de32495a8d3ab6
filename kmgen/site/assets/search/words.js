// Splits text as kmgen/search/words.py does, with the tables that it wrote into the index.

import { stemmer } from "../vendor/stemmer.min.js";

export class Words {
  #stems = new Map();

  constructor({ stopWords, synonyms, letters, unspaced, marks, number, symbol }) {
    this.stopWords = new Set(stopWords);
    this.groups = synonyms;
    // JavaScript has no case folding, which differs from lower case in these two.
    this.letters = { ...letters, ß: "ss", ς: "σ" };
    this.number = new RegExp(number, "gi");
    this.symbol = new RegExp(symbol, "g");
    this.token = new RegExp(`([${unspaced}]+)|(?:(?![${unspaced}])[\\p{L}\\p{N}${marks}])+`, "gu");
  }

  fold(text) {
    const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC");
    return bare.toLowerCase().replace(/[^\0-\x7f]/g, (letter) => this.letters[letter] ?? letter);
  }

  /** The folded words of a query. */
  of(query) {
    const text = this.fold(query).replace(/(?<=\w)'(?:(t)|s|d|m|re|ve|ll)\b/g, "$1");
    return this.tokens(text.replace(this.number, "adr$1")).map((token) => token.text);
  }

  /** Each word as it is written, with its place. Scripts without spaces give pairs of letters. */
  tokens(text) {
    return [...text.matchAll(this.token)].flatMap(({ 0: whole, 1: unspaced, index }) => {
      if (!unspaced) return { text: whole, start: index };
      const letters = [...whole];
      return letters.slice(0, Math.max(1, letters.length - 1)).map((letter, at) => {
        const start = index;
        index += letter.length;
        return { text: letter + (letters[at + 1] ?? ""), start, unspaced };
      });
    });
  }

  /** The segments of camelCase names, and each character of scripts without spaces. */
  pieces(text) {
    const tokens = this.tokens(text);
    const names = tokens.filter((token) => /[a-z][A-Z]/.test(token.text));
    const segments = names.flatMap((name) => name.text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g));
    const letters = tokens.flatMap((token) => (token.unspaced ? [...token.text] : []));
    return [...new Set([...segments, ...letters].map((piece) => this.fold(piece)))];
  }

  symbols(query) {
    const found = [...this.fold(query).matchAll(this.symbol)];
    return [...new Set(found.map((groups) => groups.slice(1).join("")))];
  }

  stem(word) {
    if (!this.#stems.has(word)) this.#stems.set(word, stemmer(this.fold(word)));
    return this.#stems.get(word);
  }

  synonyms(word) {
    const roots = [word, word.replace(/s$/, "")].map((form) => this.stem(form));
    const isForm = (each) => roots.includes(this.stem(each));
    const groups = this.groups.filter((group) => group.some(isForm));
    return [...new Set(groups.flat())].filter((each) => !isForm(each));
  }
}
