// Wires the parts together, and keeps their keys from Jupyter.

const KEY_HINTS = "↑ ↓ move · i task · b budget · t tags · Esc back to the notebook";

function render({ model, el }) {
  const hints = element("span.dim", {}, KEY_HINTS);
  const status = element("div.status", { role: "status" }, hints);
  const waiting = element("div.waiting", { hidden: "" }, "Waiting for the kernel. If it has stopped, run the cell again.");
  const kernel = connect(model, {
    onWaiting: (slow) => (waiting.hidden = !slow),
    onProblem: (error) => say({ error }),
  });
  let picker = null;
  let refused = null;

  function say({ said, error, warnings = [] }) {
    const lines = warnings.map((warning) => element("div.warning", {}, `Warning: ${warning}`));
    const text = error === model.get("_screen").overflow ? "Not exported: the prompt is over budget." : (error ?? said);
    status.replaceChildren(element(error ? "div.error" : "div", {}, text), ...lines);
  }

  async function act(action, values, { quietErrors = false } = {}) {
    // The task goes first, so that nothing is exported for an older one.
    if (action !== "task") header.sendTask();
    if (values?.item) list.follow(list.selected()?.id);
    const reply = await kernel.ask(action, values);
    if (reply.said || (reply.error && !quietErrors)) {
      say(reply);
      refused = reply.error ? action : null;
    } else if (refused === action) {
      status.replaceChildren(hints);
      refused = null;
    }
    // A control that was refused goes back to the value in force.
    if (reply.error && action !== "task") draw();
    return reply;
  }

  function openPicker(form) {
    picker = makePicker({ ask: kernel.ask, act, onClose: closePicker }, form);
    body.append(picker.node);
    setCovered(true);
    picker.focus();
  }

  function closePicker() {
    picker?.node.remove();
    picker = null;
    setCovered(false);
    list.focus();
  }

  function setCovered(covered) {
    for (const part of [list, pane, toolbar]) part.node.inert = covered;
  }

  function run(command) {
    const row = list.selected();
    if (command.needsRow && !row) return;
    list.focus();
    command.run(row);
    toolbar.draw(row);
  }

  function keydown(event) {
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const typing = event.target.matches("input, textarea, select");
    if (event.key === "Escape") {
      event.preventDefault();
      if (picker || typing) closePicker();
      else root.parentElement.closest("[tabindex]")?.focus();
      return;
    }
    const command = !typing && !picker && commands.find(({ key }) => key === event.key);
    if (!command) return;
    event.preventDefault();
    if (!event.repeat) run(command);
  }

  function draw() {
    const screen = model.get("_screen");
    header.draw(screen);
    pane.offer(screen);
    list.draw(screen);
  }

  const header = makeHeader({ act, onDone: () => list.focus() });
  const pane = makePane({ ask: kernel.ask, act });
  const list = makeList({ onSelect: (row) => (pane.show(row), toolbar.draw(row)) });
  const commands = makeCommands({ act, say, header, list, pane, openPicker });
  const toolbar = makeToolbar(commands, run);
  const body = element("div.body", {}, list.node, pane.node);
  const focusin = (event) => root.contains(event.relatedTarget) || act("refresh");
  const root = element("div.screen", { tabindex: -1, "data-lm-suppress-shortcuts": true, keydown, focusin });
  root.classList.add("mathjax_ignore", "tex2jax_ignore");
  root.append(header.node, body, toolbar.node, status, waiting, header.notices);
  el.append(root);

  model.on("change:_screen", draw);
  draw();
  act("refresh");
  return () => {
    model.off("change:_screen", draw);
    kernel.leave();
  };
}

export default { render };
