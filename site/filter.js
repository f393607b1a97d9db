// Hides the rows of a list or of the matrix that do not match, and the matrix's columns that are then empty.
// The address holds the filter, so that it survives a reload, can be passed on, and can be linked to.
{
  const form = /** @type {HTMLFormElement} */ (
    document.querySelector("form.filter")
  );
  const text = /** @type {HTMLInputElement} */ (form.querySelector("input"));
  const output = /** @type {HTMLElement} */ (form.querySelector("output"));
  const arrow = /** @type {HTMLElement} */ (form.querySelector("button"));
  const verdict = form.querySelector("select");
  const verdicts = [...(verdict?.options ?? [])]
    .map((option) => option.value)
    .filter(Boolean);
  /** @type {Record<string, string>} */
  const domainOf = JSON.parse(form.dataset.domains ?? "{}");
  const query = new URLSearchParams(location.search);
  /** These come from an arrow of a graph. */
  const ends = ["from", "from-domain", "to", "to-domain"];

  /** @typedef {{name: string, verdict?: string}} Receiver */

  /** @type {(within: Element, selector: string) => string[]} */
  const namesIn = (within, selector) =>
    [...within.querySelectorAll(selector)].map((each) => each.textContent);

  /** @type {(mark: Element, name: string) => Receiver} */
  const receiver = (mark, name) => ({
    name,
    verdict: verdicts.find((each) => mark.classList.contains(each)),
  });

  /** @param {HTMLTableRowElement} row */
  const describeListed = (row) => {
    const publishers = namesIn(row, ".from a");
    const cells = [...row.cells].filter(
      (cell) => !cell.querySelector(".parties"),
    );
    return {
      words: cells.map((cell) => cell.textContent).join(" "),
      senders: publishers.length ? publishers : namesIn(row, ".on a"),
      receivers: [...row.querySelectorAll(".party")].map((party) =>
        receiver(party, party.firstChild?.textContent ?? ""),
      ),
    };
  };

  /** @type {(row: HTMLTableRowElement, headings: HTMLElement[]) => ReturnType<typeof describeListed>} */
  const describeInMatrix = (row, headings) => {
    // A mark stands for the service above it.
    const marks = [...row.querySelectorAll(".mark")].map((mark) =>
      receiver(mark, headings[mark.closest("td")?.cellIndex ?? 0].textContent),
    );
    const senders = marks
      .filter((mark) => !mark.verdict)
      .map(({ name }) => name);
    return {
      words: [row.cells[0].textContent, ...senders].join(" "),
      senders,
      receivers: marks.filter((mark) => mark.verdict),
    };
  };

  const tables = [...document.querySelectorAll("table")].map((table) => {
    const matrix = /** @type {HTMLElement | null} */ (table.closest(".matrix"));
    const headings = [...table.rows[0].cells];
    const rows = [...table.tBodies[0].rows].map((row) => {
      const filled = [...row.cells]
        .filter((cell) => cell.hasChildNodes())
        .map((cell) => cell.cellIndex);
      const about = matrix
        ? describeInMatrix(row, headings)
        : describeListed(row);
      return { row, filled, ...about, words: about.words.toLowerCase() };
    });
    return { table, matrix, rows };
  });
  const receiverNames = new Set(
    tables.flatMap(({ rows }) =>
      rows.flatMap(({ receivers }) =>
        receivers.map(({ name }) => name.toLowerCase()),
      ),
    ),
  );

  /** @type {(end: string, name: string) => boolean} */
  const isAt = (end, name) =>
    (query.get(end) ?? name) === name &&
    (query.get(`${end}-domain`) ?? domainOf[name]) === domainOf[name];

  /** @type {(about: ReturnType<typeof describeListed>, terms: string[], wanted?: string) => boolean} */
  const matches = ({ words, senders, receivers }, terms, wanted) => {
    if (
      ends.slice(0, 2).some((end) => query.has(end)) &&
      !senders.some((name) => isAt("from", name))
    )
      return false;
    if (!wanted && !ends.slice(2).some((end) => query.has(end))) {
      const all = [
        words,
        ...receivers.map(({ name }) => name.toLowerCase()),
      ].join(" ");
      return terms.every((term) => all.includes(term));
    }
    // A verdict is one receiver's. Beside it, a receiver's name asks for that one's, wherever else the name may stand.
    return receivers.some(({ name, verdict: own }) => {
      const lower = name.toLowerCase();
      /** @param {string} term */
      const fits = (term) =>
        wanted && receiverNames.has(term)
          ? lower === term
          : `${words} ${lower}`.includes(term);
      return (
        (!wanted || own === wanted) && isAt("to", name) && terms.every(fits)
      );
    });
  };

  const apply = () => {
    const typed = text.value.toLowerCase().split(/\s+/).filter(Boolean);
    const terms = typed.filter((term) => !verdicts.includes(term));
    const wanted =
      verdict?.value || typed.find((term) => verdicts.includes(term));
    let [shown, total] = [0, 0];
    for (const { table, matrix, rows } of tables) {
      const used = new Set();
      for (const about of rows) {
        about.row.hidden = !matches(about, terms, wanted);
        total++;
        if (about.row.hidden) continue;
        shown++;
        for (const column of about.filled) used.add(column);
      }
      (matrix ?? table).hidden = used.size === 0;
      if (!matrix || matrix.hidden) continue;
      for (const row of table.rows) {
        if (row.hidden) continue;
        for (const cell of row.cells) cell.hidden = !used.has(cell.cellIndex);
      }
    }
    output.textContent =
      shown === total
        ? ""
        : shown
          ? `${shown} of ${total}`
          : "Nothing matches.";
    const named = ends
      .filter((end) => query.has(end))
      .map((end) => `${end.replace("-", " ")} ${query.get(end)}`);
    Object.assign(arrow, {
      hidden: named.length === 0,
      textContent: `${named.join(" ")} ✕`,
      title: "Remove this filter",
    });
  };

  const remember = () => {
    for (const field of verdict ? [text, verdict] : [text]) {
      if (field.value) query.set(field.name, field.value);
      else query.delete(field.name);
    }
    history.replaceState(
      null,
      "",
      `${location.pathname}${query.size ? "?" : ""}${query}${location.hash}`,
    );
    apply();
  };

  text.value = query.get(text.name) ?? "";
  if (verdict)
    verdict.value =
      verdicts.find((each) => each === query.get(verdict.name)) ?? "";
  form.hidden = false;
  form.addEventListener("input", remember);
  form.addEventListener("change", remember);
  form.addEventListener("submit", (event) => event.preventDefault());
  arrow.addEventListener("click", () => {
    for (const end of ends) query.delete(end);
    remember();
  });
  if (query.size) apply();
}
