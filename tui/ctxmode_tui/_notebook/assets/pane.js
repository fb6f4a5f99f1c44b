// The selected item's score, tags and text, or the whole prompt.

const AXES = ["type", "lifecycle", "authority"];
const UNWRAPPED_TYPES = ["api", "code", "config", "diff", "log", "test"];

function makePane({ ask, act }) {
  let row;
  let choices;
  let showsPrompt = false;

  const name = element("strong.subject");
  const reason = element("div.reason");
  const factors = element("div.dim");
  const matched = element("div.dim");
  const text = element("pre.text", { tabindex: 0, "aria-label": "Preview" });
  const tags = AXES.map((axis) => {
    const change = () => act("tag", { item: row.id, [axis]: select.value });
    const select = element("select", { "aria-label": axis, change });
    return { axis, select, source: element("small.dim") };
  });
  const tagging = element("div.tagging", {}, ...tags.map((tag) => element("div", {}, tag.select, tag.source)));
  const about = element("div.about", {}, reason, factors, matched, tagging);

  const load = latestOnly(
    () => (showsPrompt ? ask("prompt") : row ? ask("detail", { item: row.id }) : { text: "" }),
    (reply) => {
      text.textContent = reply.error ?? reply.text;
      const places = Object.entries(reply.matched ?? {}).filter(([, words]) => words.length);
      const listed = places.map(([place, words]) => `${words.join(", ")} (${place})`).join("; ");
      matched.textContent = listed && `matched: ${listed}`;
      for (const { axis, source } of tags) source.textContent = reply.sources?.[axis] ?? "";
    },
  );

  function redraw() {
    const subject = showsPrompt ? "The prompt, as it would be exported" : (row?.id ?? "");
    if (subject !== name.textContent) {
      name.textContent = subject;
      text.textContent = "";
    }
    text.classList.toggle("cx-unwrapped", !showsPrompt && UNWRAPPED_TYPES.includes(row?.type));
    about.hidden = showsPrompt || !row;
    if (row) {
      const { type, relevance, freshness } = row.factors;
      const [score, ...parts] = [row.score, type, relevance, freshness].map((number) => number.toFixed(2));
      reason.textContent = `${row.included ? "In" : "Out"}: ${row.reason}`;
      if (row.lines) reason.append(element("span.dim", {}, ` · lines ${row.lines.join("-")}`));
      factors.textContent = `${score} = ${parts[0]} type × ${parts[1]} relevance × ${parts[2]} freshness`;
      for (const { axis, select } of tags) setOptions(select, choices[axis], row[axis]);
    }
    load();
  }

  return {
    node: element("div.pane", {}, name, about, text),
    showsPrompt: () => showsPrompt,
    editTags: () => tags[0].select.focus(),
    offer: (screen) => (choices = screen.choices),
    show(selected) {
      row = selected;
      redraw();
    },
    togglePrompt() {
      showsPrompt = !showsPrompt;
      redraw();
    },
  };
}
