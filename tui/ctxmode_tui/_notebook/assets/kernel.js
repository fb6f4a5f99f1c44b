// Requests to Python. They are answered in order, each after the screen that it caused.

const PATIENCE_MS = 2000;

function connect(model, { onWaiting, onProblem }) {
  const view = uniqueId();
  const unanswered = new Map();
  let tickets = 0;
  let timer;

  function watchForSilence() {
    clearTimeout(timer);
    onWaiting(false);
    if (unanswered.size) timer = setTimeout(() => onWaiting(true), PATIENCE_MS);
  }

  function receive(message) {
    if (message.problem) onProblem(message.problem);
    if (message.view !== view) return;
    unanswered.get(message.ticket)?.(message.reply);
    unanswered.delete(message.ticket);
    watchForSilence();
  }

  model.on("msg:custom", receive);
  return {
    ask(action, values = {}) {
      return new Promise((resolve) => {
        unanswered.set(++tickets, resolve);
        if (unanswered.size === 1) watchForSilence();
        model.send({ view, ticket: tickets, action, arguments: values });
      });
    },
    leave() {
      clearTimeout(timer);
      model.off("msg:custom", receive);
      model.send({ view, action: "leave" });
    },
  };
}

// Keeps one request in flight, and drops answers that a newer request has overtaken.
function latestOnly(ask, use) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      const reply = await ask();
      if (!again) use(reply);
    }
    running = false;
  };
}
