// The task, the session's settings, the meter and the warnings.

const TYPING_PAUSE_MS = 200;

function makeHeader({ act, onDone }) {
  let timer = null;
  let unanswered = 0;
  let shownBudget;

  const title = element("strong.title");
  const task = element("textarea.task", {
    rows: 1,
    placeholder: "What do you want the model to do?",
    input() {
      clearTimeout(timer);
      timer = setTimeout(sendTask, TYPING_PAUSE_MS);
    },
    keydown(event) {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      sendTask();
      onDone();
    },
  });
  const setting = (name) => ({ change: ({ target }) => act("configure", { name, value: target.value }) });
  const budget = element("input.budget", { ...setting("budget"), inputmode: "numeric" });
  const mode = element("select", setting("mode"));
  const format = element("select", setting("format"));
  const bar = element("div.bar", { role: "meter", "aria-label": "Tokens used", "aria-valuemin": 0 });
  const count = element("strong.count");
  const legend = element("div.legend");
  const overflow = element("div.overflow", { role: "alert" });
  const warnings = element("div.warnings");

  async function sendTask() {
    if (timer === null) return;
    clearTimeout(timer);
    timer = null;
    unanswered += 1;
    await act("task", { task: task.value });
    unanswered -= 1;
  }

  function drawMeter(screen) {
    const whole = Math.max(screen.budget, screen.tokens);
    const swatch = (colour, extra = "") => ({ style: `background:${colour};${extra}` });
    bar.replaceChildren(
      ...screen.meter.map(([, size, colour]) => element("span", swatch(colour, `width:${(100 * size) / whole}%`))),
    );
    if (screen.overflow) bar.append(element("span.excess", { style: `left:${(100 * screen.budget) / whole}%` }));
    bar.setAttribute("aria-valuenow", screen.tokens);
    bar.setAttribute("aria-valuemax", screen.budget);
    count.textContent = `${grouped(screen.tokens)} / ${grouped(screen.budget)} tokens`;
    count.title = screen.countNote;
    count.classList.toggle("cx-error", Boolean(screen.overflow));
    legend.replaceChildren(
      ...screen.meter.map(([name, size, colour]) =>
        element("span", {}, element("i.swatch", swatch(colour)), `${name} ${grouped(size)}`),
      ),
      element("span.dim.why", {}, `${screen.mode}: ${screen.modeReason}`),
    );
  }

  return {
    node: element(
      "div.header",
      {},
      element("div.line", {}, title, labelled("Budget", budget), labelled("Mode", mode), labelled("Format", format)),
      labelled("Task", task),
      element("div.line", {}, bar, count),
      legend,
    ),
    // These go last on the screen, so that no row or button moves when they come and go.
    notices: element("div.notices", {}, overflow, warnings),
    sendTask,
    editTask: () => task.focus(),
    editBudget: () => (budget.focus(), budget.select()),
    draw(screen) {
      title.textContent = screen.title;
      // A screen that is older than the typing must not take back what was typed.
      if (timer === null && !unanswered && task.value !== screen.task) task.value = screen.task;
      if (screen.budget !== shownBudget || !budget.matches(":focus")) budget.value = grouped(screen.budget);
      shownBudget = screen.budget;
      setOptions(mode, screen.choices.mode, screen.mode);
      setOptions(format, screen.choices.format, screen.format);
      drawMeter(screen);
      overflow.textContent = screen.overflow;
      warnings.replaceChildren(...screen.warnings.map((warning) => element("div", {}, `Warning: ${warning}`)));
    },
  };
}
