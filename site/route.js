// Follows one key through the topology, as internal/routing does for a message with no headers.
{
  const { hole, matchTopic, mayMatchTopic, fitsTemplate } = window.evcatalog;
  const [no, maybe, yes] = [0, 1, 2];

  /**
   * @param {RouteExchange} exchange
   * @param {RouteBinding} binding
   * @param {string} key
   */
  const admits = ({ kind, guessed }, binding, key) => {
    const { key: pattern, pieces } = binding;
    if (kind === "fanout") return guessed && key !== "" ? maybe : yes;
    if (kind === "headers") return binding.withoutHeaders ?? no;
    if (kind !== "topic" && kind !== "direct") return maybe;
    if (!pieces) {
      const matches =
        kind === "topic" ? matchTopic(pattern, key) : pattern === key;
      return matches ? yes : no;
    }
    const fits =
      kind === "topic"
        ? mayMatchTopic(pieces.join(hole), key)
        : fitsTemplate(pieces, key);
    return fits && /[^._:/-]/.test(pieces.join("")) ? maybe : no;
  };

  window.evcatalogRoute = (routes, start, key) => {
    if (routes.exchanges[start].internal) return [];
    /** @type {Map<number, Arrival>} */
    const arrivals = new Map();
    /** @type {(queue: number, steps: Step[], answer: number) => void} */
    const arrive = (queue, steps, answer) => {
      const { from } = steps[steps.length - 1];
      const known = arrivals.get(queue);
      const shard = known ? known.shard : from.shards ? from : undefined;
      const byFanout = from.kind === "fanout" || Boolean(known?.byFanout);
      const way = known?.certain ? known : { steps, certain: answer === yes };
      arrivals.set(queue, { ...way, queue, shard, byFanout });
    };
    /** @type {Map<number, number>} */
    const visited = new Map();
    const work = [
      { at: start, steps: /** @type {Step[]} */ ([]), answer: yes },
    ];
    for (const { at, steps, answer } of work) {
      if ((visited.get(at) ?? no) >= answer) continue;
      visited.set(at, answer);
      const from = routes.exchanges[at];
      if (from.kind === "default") {
        const queue = routes.queues.findIndex(
          ({ vhost, name }) => vhost === from.vhost && name === key,
        );
        if (queue >= 0 && at === start) arrive(queue, [{ from }], answer);
        continue;
      }
      let best = no;
      for (const binding of from.bindings) {
        const admitted = admits(from, binding, key);
        if (admitted === no) continue;
        best = Math.max(best, admitted);
        const next = [...steps, { from, binding }];
        const both = Math.min(answer, admitted);
        if (binding.toQueue) arrive(binding.to, next, both);
        else work.push({ at: binding.to, steps: next, answer: both });
      }
      if (best !== yes && from.alternate !== undefined) {
        work.push({
          at: from.alternate,
          steps: [...steps, { from }],
          answer: Math.min(answer, yes - best),
        });
      }
    }
    for (const arrival of arrivals.values()) {
      const at = arrival.shard ? routes.exchanges.indexOf(arrival.shard) : -1;
      if (visited.get(at) !== yes) arrival.shard = undefined;
    }
    return [...arrivals.values()].sort((a, b) => a.queue - b.queue);
  };
}
