// The data that internal/render/pages writes, and what one script offers another.

interface SearchEntry {
  kind: string;
  title: string;
  url: string;
  where?: string;
  /** The fixed text around a template's run-time parts. */
  pieces?: string[];
  /** The constants and types that stand for it in code. */
  symbols?: { kind: string; name: string; file: string }[];
  fields?: string[];
  text?: string;
}

/** An entry with its words in lower case. */
interface Indexed {
  entry: SearchEntry;
  title: string;
  all: string;
}

interface Hit {
  entry: SearchEntry;
  score: number;
  why?: string;
}

interface RouteItem {
  vhost: string;
  name: string;
  url: string;
}

interface RouteBinding {
  key: string;
  pieces?: string[];
  to: number;
  toQueue?: boolean;
  state?: string;
  /** No, maybe or yes, as 0, 1 or 2. */
  withoutHeaders?: number;
}

interface RouteExchange extends RouteItem {
  kind: string;
  guessed?: boolean;
  shards?: boolean;
  internal?: boolean;
  deadLetter?: boolean;
  alternate?: number;
  bindings: RouteBinding[];
}

interface KeyTest {
  field: string;
  edits?: { op: string; text?: string; with?: string; index?: number }[];
  op: string;
  pieces: string[];
}

/** It is missing where the tests were too many to list. */
type Decision =
  | {
      verdict?: string;
      silent?: boolean;
      test?: KeyTest;
      yes?: Decision;
      no?: Decision;
    }
  | null
  | undefined;

interface RouteConsumer {
  service: string;
  url: string;
  named?: Record<string, Decision>;
  other: Decision;
}

interface RouteQueue extends RouteItem {
  role?: string;
  consumers?: RouteConsumer[];
}

interface RouteEvent {
  key: string;
  url: string;
  pieces?: string[];
  anyKey?: boolean;
  exchange?: number;
  verdicts?: { queue: number; service: string; verdict: string }[];
}

interface Routes {
  exchanges: RouteExchange[];
  queues: RouteQueue[];
  events: RouteEvent[];
  severalVhosts: boolean;
}

/** With no binding, a step is to an alternate exchange or by a queue's name. */
interface Step {
  from: RouteExchange;
  binding?: RouteBinding;
}

interface Arrival {
  queue: number;
  steps: Step[];
  /** False where it depends on headers, a plugin or a run-time part. */
  certain: boolean;
  byFanout: boolean;
  /** The exchange that gives each message to one of its queues, of which this is one. */
  shard?: RouteExchange;
}

/** The verdict is missing where only the command can work it out. */
interface JudgedArrival extends Arrival {
  verdicts: { consumer: RouteConsumer; verdict?: string }[];
}

interface Window {
  evcatalogIndex?: SearchEntry[];
  evcatalogRanking: {
    prepare(entry: SearchEntry): Indexed;
    search(index: Indexed[], query: string): Hit[];
  };
  evcatalogRoutes: Routes;
  evcatalog: {
    matchTopic(pattern: string, key: string): boolean;
    mayMatchTopic(pattern: string, key: string): boolean;
    fitsTemplate(pieces: string[], name: string): boolean;
    hole: string;
    element(
      tag: string,
      className: string,
      ...children: (Node | string)[]
    ): HTMLElement;
  };
  evcatalogRoute(routes: Routes, exchange: number, key: string): Arrival[];
  evcatalogJudge(
    routes: Routes,
    exchange: number,
    key: string,
  ): { event?: RouteEvent; arrivals: JudgedArrival[] };
}
