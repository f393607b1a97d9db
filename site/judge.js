// Gives the verdicts that "evcatalog route" would. internal/graph has worked out which tests of the key lead to which verdict.
{
  const { hole, matchTopic, mayMatchTopic, fitsTemplate } = window.evcatalog;

  /** @type {(text: string, edit: NonNullable<KeyTest["edits"]>[number]) => string} */
  const edited = (
    text,
    { op, text: part = "", with: other = "", index = 0 },
  ) => {
    const words = text.split(part);
    const place = index < 0 ? index + words.length : index;
    switch (op) {
      case "or":
        return text;
      case "lower":
        return text.toLowerCase();
      case "upper":
        return text.toUpperCase();
      case "trim-prefix":
        return text.startsWith(part) ? text.slice(part.length) : text;
      case "trim-suffix":
        return text.endsWith(part)
          ? text.slice(0, text.length - part.length)
          : text;
      case "replace":
        return words.join(other);
      case "skip":
        return text.slice(Math.max(index, 0));
      case "count":
        return String(words.length);
      case "to-word":
        return words.slice(0, Math.max(place, 0)).join(part);
      case "from-word":
        return place < 0 ? "" : words.slice(place).join(part);
      default:
        return words[place] ?? "";
    }
  };

  /** @param {string} glob */
  const fromGlob = (glob) =>
    `^${glob.replace(/[.+(){}|$]/g, "\\$&").replace(/[*?]/g, (c) => (c === "*" ? "[^/]*" : "[^/]"))}$`;

  /** @type {(test: KeyTest, value: string) => boolean} */
  const holds = ({ op, pieces, edits = [] }, value) => {
    const text = edits.reduce(edited, value);
    const [operand] = pieces;
    switch (op) {
      case "equals":
        return fitsTemplate(pieces, text);
      case "prefix":
        return fitsTemplate([...pieces, ""], text);
      case "suffix":
        return fitsTemplate(["", ...pieces], text);
      case "contains":
        return text.includes(operand);
      case "topic":
        return (pieces.length > 1 ? mayMatchTopic : matchTopic)(
          pieces.join(hole),
          text,
        );
      case "at-least":
        return Number(text) >= Number(operand);
      case "glob":
        return new RegExp(fromGlob(operand)).test(text);
      default: {
        const source = operand.replace(/^\(\?i\)/, "");
        const flags = source === operand ? "" : "i";
        return new RegExp(source.replaceAll("(?P<", "(?<"), flags).test(text);
      }
    }
  };

  /** @type {(consumer: RouteConsumer, key: string, exchange: string) => Decision} */
  const decide = ({ named = {}, other }, key, exchange) => {
    let decision = Object.hasOwn(named, key) ? named[key] : other;
    try {
      while (decision?.test) {
        const value = decision.test.field === "key" ? key : exchange;
        decision = holds(decision.test, value) ? decision.yes : decision.no;
      }
    } catch {
      return undefined; // a pattern that only Go's syntax allows
    }
    return decision;
  };

  window.evcatalogJudge = (routes, start, key) => {
    const { kind, name } = routes.exchanges[start];
    const own = routes.events.filter(
      (each) => each.exchange === start && !each.anyKey,
    );
    const exact = own.find((each) => !each.pieces && each.key === key);
    const event =
      exact ??
      own.find(
        ({ pieces }) =>
          pieces &&
          /[^._:/-]/.test(pieces.join("")) &&
          fitsTemplate(pieces, key),
      );
    const decided = window.evcatalogRoute(routes, start, key).map((arrival) => {
      const { role, consumers = [] } = routes.queues[arrival.queue];
      const decisions = consumers.map((each) =>
        decide(each, key, kind === "default" ? "" : name),
      );
      const loses =
        decisions.length > 0 &&
        decisions.every((each) => each?.verdict === "unhandled");
      return { arrival, consumers: role ? [] : consumers, decisions, loses };
    });
    const arrivals = decided.map(({ arrival, consumers, decisions }) => {
      const { shard, queue, byFanout, certain } = arrival;
      const sure = shard
        ? decided.filter((each) => each.arrival.shard === shard && each.loses)
            .length === shard.bindings.length
        : certain;
      const verdicts = consumers.map((consumer, i) => {
        let verdict = decisions[i]?.verdict;
        if (decisions[i]?.silent && byFanout) verdict = "ignored";
        else if (verdict === "unhandled" && !sure) verdict = "unknown";
        if (
          exact ||
          !verdict ||
          verdict === "unknown" ||
          verdict === "catch-all"
        ) {
          const known = event?.verdicts?.find(
            (each) => each.queue === queue && each.service === consumer.service,
          );
          verdict = known?.verdict ?? verdict;
        }
        return { consumer, verdict };
      });
      return { ...arrival, verdicts };
    });
    return { event, arrivals };
  };
}
