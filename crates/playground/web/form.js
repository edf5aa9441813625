// The page's wording, and the controls that are made from what the program offers.

const { clamp, element, mount, pointerPlace } = window.rosenblatt;
const $ = (id) => document.getElementById(id);
const say = (english, chinese) => (document.documentElement.lang === "en" ? english : chinese);

/** An element that `setLanguage` keeps in the page's language. */
function worded(name, { en, zh }, properties = {}) {
  const made = element(name, properties, en);
  made.dataset.zh = zh;
  return made;
}

function setLanguage(lang) {
  document.documentElement.lang = lang === "zh" ? "zh-Hans" : "en";
  for (const node of document.querySelectorAll("[data-zh]")) {
    node.dataset.en ??= node.textContent;
    if (node.textContent !== node.dataset[lang]) node.textContent = node.dataset[lang];
  }
}

/** Makes a control for each setting. `change` gets its name and text, and whether typing ended. */
function buildSettings(change) {
  for (const { name, title, choices, prominent } of PRODUCT.settings) {
    const options = choices.map(([value, words]) => worded("option", words, { value }));
    const control = options.length
      ? element("select", {}, ...options)
      : element("input", { spellcheck: false, autocomplete: "off" });
    control.id = `set-${name}`;
    const text = () => control.value.trim();
    if (!options.length) control.oninput = () => change(name, text(), false);
    control.onchange = () => change(name, text(), true);
    const label = element("label", {}, worded("span", title), control);
    $(prominent ? "settings" : "more-settings").append(label);
  }
}

/** How a setting behaves under the method or the kernel that the settings choose. */
function behaviour(name, settings) {
  const isChosen = ({ chosenBy }) => !chosenBy || settings[chosenBy[0]] === chosenBy[1];
  return PRODUCT.families.find(isChosen).settings[name] ?? {};
}

function showSettings(settings, lang) {
  for (const { name, help, choices, prominent } of PRODUCT.settings) {
    const { usual, hint } = behaviour(name, settings);
    const control = $(`set-${name}`);
    Object.assign(control, { placeholder: hint[lang], title: help[lang] });
    const text = settings[name] ?? (choices.length ? usual : "");
    // What is being typed may not be in its final form yet.
    const typing = !choices.length && control === document.activeElement;
    const agrees = control.value.trim() === (settings[name] ?? usual);
    if (!(typing && agrees)) control.value = text;
    control.parentElement.hidden = !hasEffect(name, settings);
    if (name in settings && !prominent) control.closest("details").open = true;
  }
}

/** Whether a setting has an effect: as under the defaults, unless one of its switches is chosen. */
function hasEffect(name, settings) {
  const { applies = true, switches = [] } = behaviour(name, settings);
  return applies !== switches.some(([other, text]) => settings[other] === text);
}

/** The settings with one changed, and without any that then do nothing or are at their defaults. */
function withSetting(settings, name, text) {
  const changed = { ...settings, [name]: text };
  const counts = ([key, value]) =>
    value && value !== behaviour(key, changed).usual && hasEffect(key, changed);
  return Object.fromEntries(Object.entries(changed).filter(counts));
}

/** Replaces a container's controls only when they differ, so that none loses the focus. */
function refill(container, key, make) {
  if (container.dataset.key === JSON.stringify(key)) return;
  container.dataset.key = JSON.stringify(key);
  container.replaceChildren(...make());
}

/** Offers what a click can do: add a sample of each class, or delete. */
function showBrushes(classes) {
  const chosen = brush();
  const option = (value, words) => {
    const radio = element("input", { type: "radio", name: "brush", value });
    radio.checked = value === (chosen < classes.length || chosen === "delete" ? chosen : 0);
    return element("label", { className: `brush-${value}` }, radio, words);
  };
  refill($("brushes"), [classes, say("en", "zh")], () => [
    ...classes.map((name, index) => option(index, say(`adds class ${name}`, `添加类别 ${name}`))),
    option("delete", say("deletes", "删除")),
  ]);
}

/** The class that a click adds, or "delete". */
function brush() {
  const value = document.querySelector("[name=brush]:checked")?.value ?? "0";
  return value === "delete" ? value : Number(value);
}

function showFeatureChoice(features) {
  $("choose").hidden = features.length <= 2;
  ["across", "up"].forEach((id, usual) => {
    const option = (name, value) => element("option", { value, selected: value === usual }, name);
    refill($(id), features, () => features.map(option));
  });
}

/** The run in words, beside the pinned one if there is one. */
function showRuns(current, pinned) {
  const runs = [current, pinned].filter(Boolean);
  const titles = ["", say("This run", "本次训练"), say("Pinned run", "固定的对照")];
  const facts = {
    settings: say("Settings", "设置"),
    outcome: say("Outcome", "结果"),
    counts: say("Counts", "计数"),
    rule: say("Decision", "判别规则"),
  };
  const row = ([fact, title]) => {
    const cells = runs.map((run) => element("td", {}, run[fact]));
    return element("tr", {}, element("th", { scope: "row" }, title), ...cells);
  };
  const head = element("tr", {}, ...titles.map((title) => element("th", { scope: "col" }, title)));
  $("runs").replaceChildren(...(pinned ? [head] : []), ...Object.entries(facts).map(row));
}
