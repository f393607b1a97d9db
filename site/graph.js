// Adds zooming and dragging to a graph. Without it the graph is a picture that scrolls.
for (const figure of document.querySelectorAll("figure.graph")) {
  const { element } = window.evcatalog;
  const canvas = /** @type {HTMLElement} */ (figure.querySelector(".canvas"));
  const svg = /** @type {SVGSVGElement} */ (canvas.querySelector("svg"));
  const natural = Number(svg.getAttribute("width"));
  const widest = natural * 4;

  /**
   * Keeps the point at x and y, in the window's coordinates, where it is.
   * @param {number} factor
   * @param {number} [x]
   * @param {number} [y]
   */
  const zoom = (factor, x, y) => {
    const frame = canvas.getBoundingClientRect();
    const before = svg.getBoundingClientRect();
    x ??= frame.left + frame.width / 2;
    y ??= frame.top + frame.height / 2;
    const narrowest = Math.min(natural, frame.width) / 2;
    const width = Math.min(Math.max(before.width * factor, narrowest), widest);
    canvas.style.height = `${Math.max(frame.height, 320)}px`;
    svg.style.minWidth = svg.style.maxWidth = `${width}px`;
    const after = svg.getBoundingClientRect();
    const scale = after.width / before.width;
    canvas.scrollLeft += after.left + (x - before.left) * scale - x;
    canvas.scrollTop += after.top + (y - before.top) * scale - y;
  };

  const reset = () => {
    canvas.style.height = svg.style.minWidth = svg.style.maxWidth = "";
    const focus = svg.querySelector(".focus")?.getBoundingClientRect();
    const frame = canvas.getBoundingClientRect();
    if (!focus) return;
    canvas.scrollLeft +=
      focus.left + focus.width / 2 - frame.left - frame.width / 2;
  };

  /** @type {[string, string, () => void][]} */
  const actions = [
    ["−", "Zoom out", () => zoom(1 / 1.3)],
    ["+", "Zoom in", () => zoom(1.3)],
    ["Reset", "Reset zoom", reset],
  ];
  figure.querySelector(".tools")?.prepend(
    ...actions.map(([text, label, onclick]) =>
      Object.assign(element("button", "", text), {
        type: "button",
        ariaLabel: label,
        title: label,
        onclick,
      }),
    ),
  );

  // The plain wheel is left to scroll the page. A pinch on a touchpad comes with ctrlKey.
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoom(Math.exp(-event.deltaY / 300), event.clientX, event.clientY);
    },
    { passive: false },
  );

  let dragged = 0;
  canvas.addEventListener("pointerdown", () => {
    dragged = 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" || event.buttons !== 1) return;
    dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    canvas.scrollBy(-event.movementX, -event.movementY);
  });
  canvas.addEventListener("dragstart", (event) => event.preventDefault());
  canvas.addEventListener("click", (event) => {
    // A drag that ends on a node is no click on it.
    if (dragged > 5 && event.detail > 0) event.preventDefault();
  });
  reset();
}
