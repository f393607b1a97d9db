// Finds and orders the entries of search-index.js for a query.
{
  const { fitsTemplate } = window.evcatalog;

  /** @param {SearchEntry} entry */
  const prepare = (entry) => ({
    entry,
    title: entry.title.toLowerCase(),
    all: [
      entry.title,
      entry.symbols?.map(({ name }) => name),
      entry.fields,
      entry.text,
    ]
      .join(" ")
      .toLowerCase(),
  });

  /**
   * Gives the text around a term.
   * @param {string} text
   * @param {string} term
   */
  const excerpt = (text, term) => {
    const start = text.toLowerCase().indexOf(term) - 30;
    return start > 0
      ? `…${text.slice(start, start + 120)}`
      : text.slice(0, 120);
  };

  /**
   * A field that is the term beats one that only holds it, and so does a word of a title.
   * @param {Indexed} indexed
   * @param {string[]} terms
   * @returns {Hit | undefined}
   */
  const byTerms = ({ entry, title, all }, terms) => {
    if (!terms.every((term) => all.includes(term))) return undefined;
    const term = terms.find((each) => !title.includes(each));
    if (term === undefined) {
      const isWord = title.split(/[^\p{L}\d]+/u).includes(terms[0]);
      const score = (title.startsWith(terms[0]) ? 70 : 60) + 2 * Number(isWord);
      return { entry, score: entry.kind === "doc" ? score - 5 : score };
    }
    const exact = entry.fields?.find((name) => name.toLowerCase() === term);
    if (exact) return { entry, score: 55, why: `payload has ${exact}` };
    const symbol = entry.symbols?.find(({ name }) =>
      name.toLowerCase().includes(term),
    );
    if (symbol)
      return { entry, score: 50, why: `${symbol.kind} ${symbol.name}` };
    const field = entry.fields?.find((name) =>
      name.toLowerCase().includes(term),
    );
    if (field) return { entry, score: 40, why: `payload has ${field}` };
    return { entry, score: 30, why: excerpt(entry.text ?? "", term) };
  };

  /** @param {string} name */
  const partsOf = (name) => name.toLowerCase().split(/::|[.\\/]/);

  /**
   * Takes a name as code writes it, with any qualifier. An import may give a package any name, so the qualifier only orders the hits.
   * @param {Indexed} indexed
   * @param {string[]} parts
   * @returns {Hit | undefined}
   */
  const bySymbol = ({ entry }, parts) => {
    const [last, qualifier] = parts.toReversed();
    const hits = (entry.symbols ?? [])
      .filter(
        ({ name }) =>
          name.toLowerCase().endsWith(last) && partsOf(name).at(-1) === last,
      )
      .map(({ kind, name, file }) => {
        const fits =
          !qualifier || partsOf(`${file}/${name}`).includes(qualifier);
        const score = (fits ? 85 : 45) + Number(kind === "constant");
        return { entry, score, why: `${kind} ${name}` };
      });
    return best(hits);
  };

  /**
   * A whole log line may be pasted, so each of its words is tried as a name. Its key says more than its exchange or its queue.
   * @param {Indexed} indexed
   * @param {string} query
   * @param {string[]} names
   * @returns {Hit | undefined}
   */
  const byName = ({ entry, title }, query, names) => {
    const isEvent = entry.kind === "event";
    if (title === query.toLowerCase()) {
      const score = entry.kind === "doc" ? 80 : 100 + 2 * Number(isEvent);
      return { entry, score: score + Number(entry.title === query) };
    }
    const { pieces } = entry;
    const name = names.find((each) =>
      pieces ? fitsTemplate(pieces, each) : each === entry.title,
    );
    if (name === undefined) return undefined;
    const telling = name === query || /[._:-]|[a-z][A-Z]/.test(name);
    const score =
      isEvent && telling ? 92 : telling ? 78 : 20 + 2 * Number(isEvent);
    if (!pieces) return { entry, score };
    const fixed = pieces.join("").length / (name.length + 1);
    return { entry, score: score - 10 + fixed, why: `fits ${name}` };
  };

  /** @param {(Hit | undefined)[]} hits */
  const best = (hits) =>
    hits.reduce((a, b) => (b && b.score > (a?.score ?? 0) ? b : a), undefined);

  /**
   * @param {Indexed[]} index
   * @param {string} query
   */
  const search = (index, query) => {
    const terms = query.toLowerCase().split(/\s+/);
    const words = query.split(/[\s"'`=,;()[\]<>\\]+/);
    const bare = words.map((word) => word.replace(/^\w+:|[.:]$/g, ""));
    const names = [...new Set([query, ...bare, ...words])]
      .filter((name) => name !== "" && (name === query || !/\s/.test(name)))
      .sort((a, b) => Number(/\s/.test(a)) - Number(/\s/.test(b)));
    const parts = partsOf(query.replace(/(::|\.)class$/, ""));
    return index
      .flatMap(
        (each) =>
          best([
            byName(each, query, names),
            bySymbol(each, parts),
            byTerms(each, terms),
          ]) ?? [],
      )
      .sort(
        (a, b) =>
          b.score - a.score || a.entry.title.length - b.entry.title.length,
      );
  };

  window.evcatalogRanking = { prepare, search };
}
