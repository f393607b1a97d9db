// The form and the answers of "Try a key".
{
  const { element, hole, matchTopic, mayMatchTopic } = window.evcatalog;
  const routes = window.evcatalogRoutes;
  const form = /** @type {HTMLFormElement} */ (
    document.querySelector("form.try")
  );
  const input = /** @type {HTMLInputElement} */ (form.querySelector("input"));
  const choice = /** @type {HTMLSelectElement} */ (
    form.querySelector("select")
  );
  const answer = /** @type {HTMLElement} */ (document.getElementById("answer"));
  const mostRows = 500;

  /** @typedef {Node | string} Content */

  /** @param {RouteItem} item */
  const titleOf = ({ name, vhost }) =>
    routes.severalVhosts ? `${name} in ${vhost}` : name;

  /** @type {(text: string, href: string, className?: string) => HTMLElement} */
  const link = (text, href, className = "") =>
    Object.assign(element("a", className, text), { href });

  /** @type {(n: number, noun: string) => string} */
  const count = (n, noun) => `${n || "no"} ${noun}${n > 1 ? "s" : ""}`;

  /** @param {string} text */
  const tag = (text) => element("span", "tag", text);

  /** @type {(headings: string[], rows: Content[][][]) => HTMLElement} */
  const table = (headings, rows) => {
    /** @type {(name: string, cells: Content[][]) => HTMLElement} */
    const row = (name, cells) =>
      element("tr", "", ...cells.map((cell) => element(name, "", ...cell)));
    const head = headings.map((heading) => [heading]);
    const body = rows.slice(0, mostRows).map((cells) => row("td", cells));
    const made = element(
      "table",
      "rows",
      element("thead", "", row("th", head)),
      element("tbody", "", ...body),
    );
    headings.forEach((heading, i) => {
      made.style.setProperty(`--c${i + 1}`, `"${heading}"`);
    });
    if (rows.length > mostRows) {
      made.prepend(element("caption", "", `The first ${mostRows}`));
    }
    return made;
  };

  /** @param {Step} step */
  const describeStep = ({ from, binding }) => {
    const on = link(from.name, from.url);
    if (from.kind === "default") return element("div", "", "its name");
    if (!binding) return element("div", "", "the alternate exchange of ", on);
    const key = binding.key ? element("code", "", binding.key) : "a binding";
    const { state } = binding;
    const mark = state ? element("span", `state ${state}`, state) : "";
    return element("div", "", key, " on ", on, " ", mark);
  };

  /** @type {(arrival: JudgedArrival) => Content[][]} */
  const describeArrival = ({ queue, steps, certain, verdicts }) => {
    const { name, url, role } = routes.queues[queue];
    const receivers = verdicts.map(({ consumer, verdict }) => {
      const mark = verdict
        ? element("span", `verdict ${verdict}`, verdict)
        : element("span", "aside", "only the command can tell");
      const doubt = certain ? "" : element("span", "aside", " if it arrives");
      return element(
        "div",
        "",
        link(consumer.service, consumer.url),
        " ",
        mark,
        doubt,
      );
    });
    const tags = [role ?? "", certain ? "" : "maybe"].filter(Boolean).map(tag);
    const nobody = role ? "It is kept as a failed message." : "none in sight";
    return [
      [link(name, url), " ", ...tags],
      steps.map(describeStep),
      receivers.length ? receivers : [element("span", "aside", nobody)],
    ];
  };

  /** @type {(tone: string, text: string) => HTMLElement} */
  const callout = (tone, text) =>
    element("div", `callout ${tone}`, element("p", "", text));

  /** @type {(exchange: RouteExchange, arrivals: JudgedArrival[]) => Content} */
  const warning = (exchange, arrivals) => {
    const losers = arrivals
      .flatMap(({ verdicts }) => verdicts)
      .filter(({ verdict }) => verdict === "unhandled")
      .map(({ consumer }) => consumer.service);
    if (exchange.internal) {
      return callout(
        "error",
        "The exchange is internal, so the broker would refuse it.",
      );
    }
    if (arrivals.length === 0) {
      return callout(
        "warning",
        "No binding lets it in, so the broker would drop it.",
      );
    }
    if (losers.length === 0) return "";
    const names = [...new Set(losers)].join(", ");
    return callout(
      "error",
      `It would be dropped by ${names}, for lack of a handler.`,
    );
  };

  /** @type {(key: string, index: number, chosen: boolean) => Content[]} */
  const onExchange = (key, index, chosen) => {
    const exchange = routes.exchanges[index];
    const { event, arrivals } = window.evcatalogJudge(routes, index, key);
    // Among all exchanges, those that take any key would only be noise.
    const selects =
      ["topic", "direct", "default"].includes(exchange.kind) &&
      !exchange.deadLetter &&
      arrivals.length > 0;
    if (!chosen && !event && !selects) return [];
    const name = link(titleOf(exchange), exchange.url);
    const sure = arrivals.filter(({ certain }) => certain).length;
    const others = arrivals.length - sure;
    const more = others ? `, and may reach ${others} more` : "";
    const reach =
      sure === 0 && others > 0
        ? ` it may reach ${count(others, "queue")}`
        : ` it reaches ${count(sure, "queue")}${more}`;
    const known = event
      ? ["This is the event ", link(event.key, event.url, "key"), "."]
      : [
          "No known event has this key. This is what would become of a new one.",
        ];
    const rows = arrivals.map(describeArrival);
    return [
      element("h2", "", "On ", name, reach),
      element("p", "aside", ...known),
      warning(exchange, arrivals),
      rows.length ? table(["Queue", "Through", "Consumers"], rows) : "",
    ];
  };

  /** @type {(key: string, chosen?: number) => Content[]} */
  const forKey = (key, chosen) => {
    if (chosen !== undefined) return onExchange(key, chosen, true);
    const found = routes.exchanges.flatMap((_, i) => onExchange(key, i, false));
    const nothing =
      "It reaches no queue, so the broker would drop it: no binding selects this key. To try a fanout, headers or dead-letter exchange, choose it above.";
    return found.length ? found : [callout("warning", nothing)];
  };

  /**
   * Says whether a binding with the pattern would let an event in: with "" for a plain yes, else with a note.
   * @type {(pattern: string, event: RouteEvent) => string | undefined}
   */
  const letsIn = (pattern, { key, pieces, anyKey, exchange }) => {
    const kind =
      exchange === undefined ? "topic" : routes.exchanges[exchange].kind;
    const shape = pieces?.join(hole) ?? key;
    if (kind === "fanout")
      return "A fanout exchange lets in every event, whatever the key.";
    if (kind === "direct") return key === pattern ? "" : undefined;
    if (kind !== "topic" || anyKey || !mayMatchTopic(pattern, shape))
      return undefined;
    return matchTopic(pattern, shape) ? "" : "maybe";
  };

  /** @type {(pattern: string, chosen?: number) => Content[]} */
  const forPattern = (pattern, chosen) => {
    let doubtful = 0;
    const rows = routes.events.flatMap((event) => {
      const note = letsIn(pattern, event);
      if (
        note === undefined ||
        (chosen !== undefined && event.exchange !== chosen)
      )
        return [];
      const on =
        event.exchange === undefined
          ? undefined
          : routes.exchanges[event.exchange];
      if (note === "maybe") doubtful++;
      return [
        [
          [
            link(event.key, event.url, "key"),
            " ",
            note === "maybe" ? tag(note) : "",
          ],
          [on ? link(titleOf(on), on.url) : "not known"],
          [note === "maybe" ? "It depends on a run-time part." : note],
        ],
      ];
    });
    const kind = chosen === undefined ? "topic" : routes.exchanges[chosen].kind;
    const perhaps = doubtful ? `, and maybe ${doubtful} more` : "";
    return [
      element(
        "h2",
        "",
        `It would let in ${count(rows.length - doubtful, "event")}${perhaps}`,
      ),
      kind === "topic"
        ? ""
        : callout(
            "warning",
            `A ${kind} exchange has no wildcards: * and # mean nothing here.`,
          ),
      rows.length ? table(["Event", "Exchange", "Note"], rows) : "",
    ];
  };

  const update = () => {
    const text = input.value.trim();
    const chosen = choice.value === "" ? undefined : Number(choice.value);
    const isPattern = /(^|\.)[*#](\.|$)/.test(text);
    const asked = text !== "" || chosen !== undefined;
    const content = asked
      ? (isPattern ? forPattern : forKey)(text, chosen)
      : [];
    answer.replaceChildren(...content);
  };

  // The address holds the question, so that it can be passed on.
  const remember = () => {
    const query = new URLSearchParams({ key: input.value });
    if (choice.value) query.set("exchange", choice.selectedOptions[0].text);
    history.replaceState(null, "", `?${query}`);
  };

  const asked = new URLSearchParams(location.search);
  routes.exchanges.forEach((exchange, i) => {
    const title = titleOf(exchange);
    const selected = title === asked.get("exchange");
    choice.add(new Option(title, String(i), selected, selected));
  });
  input.value = asked.get("key") ?? "";
  input.placeholder = routes.events[0]?.key ?? "";
  form.hidden = false;
  for (const type of ["input", "change"]) {
    form.addEventListener(type, () => {
      update();
      remember();
    });
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  update();
}
