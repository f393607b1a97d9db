// Turns the search box into a combobox over search-index.js, which is loaded on first use.
{
  const { element } = window.evcatalog;
  const { prepare, search } = window.evcatalogRanking;
  const form = /** @type {HTMLFormElement} */ (
    document.querySelector("form.search")
  );
  const input = /** @type {HTMLInputElement} */ (form.elements[0]);
  const root = form.dataset.root ?? "";
  const mostShown = 12;

  /** @type {Promise<Indexed[]> | undefined} */
  let loading;
  const loadIndex = () => {
    loading ??= new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = `${root}search-index.js`;
      script.onload = () => resolve((window.evcatalogIndex ?? []).map(prepare));
      script.onerror = () => {
        loading = undefined;
        reject(new Error("The search index could not be loaded."));
      };
      document.head.append(script);
    });
    return loading;
  };

  const list = element("div", "");
  const status = element("p", "");
  const panel = element("div", "results", list, status);
  Object.assign(list, { id: "results", role: "listbox", ariaLabel: "Results" });
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);
  status.role = "status";
  form.append(element("kbd", "", "/"), panel);

  let active = 0;

  /** @param {boolean} open */
  const setOpen = (open) => {
    panel.hidden = !open;
    input.ariaExpanded = String(open);
    if (!open) input.removeAttribute("aria-activedescendant");
  };

  /** @param {number} index */
  const activate = (index) => {
    const options = [...list.children];
    active = (index + options.length) % options.length;
    options.forEach((option, i) => {
      option.ariaSelected = String(i === active);
    });
    input.setAttribute("aria-activedescendant", options[active].id);
    options[active].scrollIntoView({ block: "nearest" });
  };

  /**
   * @param {Hit} hit
   * @param {number} index
   */
  const optionFor = ({ entry, why }, index) => {
    const detail = [entry.kind, entry.where].filter(Boolean).join(" · ");
    const option = element(
      "a",
      `i-${entry.kind}`,
      element("strong", "", entry.title),
      element("small", "", why ? `${detail} · ${why}` : detail),
    );
    const href = root + entry.url;
    const id = `result-${index}`;
    return Object.assign(option, { href, id, role: "option", tabIndex: -1 });
  };

  const update = async () => {
    const index = await loadIndex().catch(() => undefined);
    const query = input.value.trim();
    if (query === "") return setOpen(false);
    const hits = search(index ?? [], query);
    const shown = hits.slice(0, mostShown);
    if (!/\s/.test(query) && (hits.length === 0 || /[.*#]/.test(query))) {
      const url = `try.html?key=${encodeURIComponent(query)}`;
      const why = "see where it would go";
      shown.push({ entry: { kind: "try", title: query, url }, score: 0, why });
    }
    list.replaceChildren(...shown.map(optionFor));
    list.hidden = shown.length === 0;
    status.textContent = !index
      ? "The search index could not be loaded."
      : hits.length > mostShown
        ? `The best ${mostShown} of ${hits.length} results`
        : (["Nothing matches.", "1 result"][hits.length] ??
          `${hits.length} results`);
    setOpen(true);
    if (shown.length > 0) activate(0);
  };

  setOpen(false);
  input.addEventListener("focus", update);
  input.addEventListener("input", update);
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && list.children.length > 0 && input.value !== "") {
      event.preventDefault();
      setOpen(true);
      activate(active + step);
    } else if (event.key === "Escape" && !panel.hidden) {
      event.preventDefault();
      setOpen(false);
    }
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (panel.hidden) await update(); // Enter may come before the index
    const chosen = list.children[active];
    if (!panel.hidden && chosen instanceof HTMLElement) chosen.click();
  });
  // Without this, pressing a result would blur the input and close the list before the click.
  panel.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("blur", () => setOpen(false));
  document.addEventListener("keydown", (event) => {
    const typing = document.activeElement?.matches("input, select");
    const command = event.ctrlKey || event.metaKey;
    if (command ? event.key === "k" : event.key === "/" && !typing) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });

  // The box works before this script arrives: text may be waiting in it, or have been submitted as ?q=.
  const submitted = new URLSearchParams(location.search).get(input.name);
  if (submitted && input.value === "") {
    input.value = submitted;
    input.focus();
  }
  if (document.activeElement === input) update();
}
