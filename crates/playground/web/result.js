// What the page shows of a run: the verdict, the figures, and the table.

/** The replay on the stage, whose viewpoints and speed the next one keeps. */
let replay = null;
/** The samples that are on the stage. */
let drawn = null;

function showStage(figures, table) {
  const stage = $("stage");
  const focusable = () => [...stage.querySelectorAll("[tabindex], button, input, select")];
  const focused = focusable().indexOf(document.activeElement);
  // Every name in a figure has been escaped.
  stage.innerHTML = figures;
  if (stage.querySelector("script")) replay = mount(stage.firstElementChild, replay);
  drawn = table;
  $("tools").hidden = !editor.attach();
  focusable()[focused]?.focus({
    preventScroll: true,
    focusVisible: document.body.matches(".keyed"),
  });
}

function showBareSamples({ current, window: ends }) {
  showStage(bareFigure(tableOf(current), ends), tableOf(current));
}

/** The one place that tells the outcome. */
function showFinding({ verdict, ending = "", separable, proof }) {
  $("verdict").dataset.separable = separable ?? "";
  $("verdict").children[0].textContent = verdict;
  $("verdict").children[1].textContent = ending;
  $("proof").textContent = proof ?? "";
}

/** The run in words, beside the pinned one if there is one. */
function showRuns(asked, reply) {
  const column = (key) => ({
    data: describeSamples(asked[key]),
    outcome: reply[key]?.error,
    ...reply[key],
  });
  const runs = ["current", "pinned"].filter((key) => asked[key]).map(column);
  const facts = [
    ["data", say("Data", "数据")],
    ["settings", say("Settings", "设置")],
    ...(asked.pinned ? [["outcome", say("Outcome", "结果")]] : []),
    ...(runs.some((run) => run.source) ? [["source", say("Weights from", "权向量来源")]] : []),
    ["counts", say("Counts", "计数")],
    ["rule", say("Decision", "判别规则")],
  ];
  const row = ([fact, title]) => {
    const cell = (run) => element("td", {}, run[fact] ?? "");
    return element("tr", {}, element("th", { scope: "row" }, title), ...runs.map(cell));
  };
  const titles = ["", say("This run", "本次训练"), say("Pinned run", "固定的对照")];
  const head = element("tr", {}, ...titles.map((title) => element("th", { scope: "col" }, title)));
  $("runs").replaceChildren(...(asked.pinned ? [head] : []), ...facts.map(row));
  $("runs").hidden = !asked.pinned && !reply.current;
  document.body.classList.toggle("comparing", Boolean(asked.pinned));
}

function showReply(asked, reply) {
  const table = tableOf(asked.current);
  if (reply.figures) showStage(reply.figures, table);
  else showBareSamples(asked);
  showFinding(reply.finding ?? (reply.unfinished ? waiting() : wantingSamples(table)));
  showRuns(asked, reply);
  showCommand($("command"), reply.command ?? "");
  document.body.classList.remove("stale");
}

const waiting = () => ({ verdict: say("Working…", "正在计算…") });

const wantingSamples = ({ rows }) =>
  rows.length
    ? {
        verdict: say("There is only one class so far.", "目前只有一类样本。"),
        ending: say(
          "Choose another above the picture, and add it.",
          "请在图的上方选择另一类并添加。",
        ),
      }
    : {
        verdict: say("There are no samples yet.", "还没有样本。"),
        ending: say("Click in the picture to add some.", "在图中单击即可添加。"),
      };

/** Takes back all that was said of an older experiment, while the present one has no answer. */
function withdraw(asked) {
  if (drawn !== tableOf(asked.current)) showBareSamples(asked);
  showFinding(waiting());
  showRuns(asked, {});
  $("command").textContent = "";
  document.body.classList.toggle("stale", Boolean($("stage").querySelector("script")));
}

function showFailure(asked, error) {
  tell("run", error);
  const label = fieldOf("run", error)?.previousElementSibling.textContent;
  const ending = label && say(`See “${label}” under Training.`, `请检查“训练”中的“${label}”。`);
  showReply(asked, { finding: { verdict: say("No result.", "没有结果。"), ending } });
}
