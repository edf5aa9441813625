// The controls, which are made from what the program offers.

/** A labelled field, or a list of choices if there are any. */
function labelled(prefix, { name, title }, choices) {
  const options = choices.map(([value, words]) => worded("option", words, { value }));
  const control = options.length
    ? element("select", {}, ...options)
    : element("input", { spellcheck: false, autocomplete: "off", autocapitalize: "off" });
  Object.assign(control, { id: `${prefix}-${name}`, name });
  return [element("label", {}, worded("span", title), control), control];
}

/** Makes a control for each setting. `change` gets its name and text, and whether typing ended. */
function buildSettings(change) {
  for (const setting of PRODUCT.settings) {
    const [label, control] = labelled("set", setting, setting.choices);
    const changed = (settled) => () => change(setting.name, control.value.trim(), settled);
    if (!setting.choices.length) control.oninput = changed(false);
    control.onchange = changed(true);
    $(setting.prominent ? "settings" : "more-settings").append(label);
  }
}

function buildReadingOptions(change) {
  const none = ["", { en: "", zh: "" }];
  for (const { choices, ...setting } of PRODUCT.reading) {
    const [label, control] = labelled("reading", setting, choices.length ? [none, ...choices] : []);
    control.onchange = change;
    label.append(worded("small", setting.help, { className: "hint", ariaHidden: "true" }));
    $("reading").append(label);
  }
}

function buildSets(choose) {
  const button = ({ name, title }) =>
    worded("button", title, { type: "button", value: name, onclick: () => choose(name) });
  $("sets").append(...PRODUCT.sets.map(button));
}

/** Marks the ready set that is in use, says what it shows, and offers the settings that show it. */
function showSets({ data, settings }, choose) {
  for (const button of $("sets").children) button.ariaPressed = `${button.value === data}`;
  const { lesson, tries = [] } = readySet(data) ?? {};
  const button = (tried) => {
    const onclick = ({ target }) => choose(target.ariaPressed === "true" ? {} : tried.settings);
    return worded("button", tried.title, { type: "button", onclick });
  };
  refill($("lesson"), data ?? null, () =>
    lesson ? [worded("p", lesson, { className: "hint" }), ...tries.map(button)] : [],
  );
  for (const [at, offer] of $("lesson").querySelectorAll("button").entries()) {
    offer.ariaPressed = `${isSame(tries[at].settings, settings)}`;
  }
}

/** How a setting behaves under the method or the kernel that the settings choose. */
function behaviour(name, settings) {
  const isChosen = ({ chosenBy }) => !chosenBy || settings[chosenBy[0]] === chosenBy[1];
  return PRODUCT.families.find(isChosen).settings[name] ?? {};
}

function showSettings(settings, lang) {
  for (const { name, help, choices } of PRODUCT.settings) {
    const { usual, hint } = behaviour(name, settings);
    const control = $(`set-${name}`);
    Object.assign(control, { placeholder: hint[lang], title: help[lang] });
    const text = settings[name] ?? (choices.length ? usual : "");
    // What is being typed may not be in its final form yet.
    const typing = !choices.length && control === document.activeElement;
    const agrees = control.value.trim() === (settings[name] ?? usual);
    if (!(typing && agrees)) control.value = text;
    control.parentElement.hidden = !hasEffect(name, settings);
    control.parentElement.classList.toggle("changed", name in settings);
  }
}

/** Whether a setting has an effect. Choosing any of its `switches` reverses the usual answer. */
function hasEffect(name, settings) {
  const { applies = true, switches = [] } = behaviour(name, settings);
  const isChosen = ([other, text]) => (text ? settings[other] === text : Boolean(settings[other]));
  return applies !== switches.some(isChosen);
}

/** The settings with one changed, and without any that then do nothing or are at their defaults. */
function withSetting(settings, name, text) {
  const changed = { ...settings, [name]: text };
  const counts = ([key, value]) =>
    value && value !== behaviour(key, changed).usual && hasEffect(key, changed);
  return Object.fromEntries(Object.entries(changed).filter(counts));
}

/** Offers what a click can do: add a sample of each class, or delete. */
function showBrushes(table) {
  const [{ classes }, marks, chosen] = [table, marksOf(table), brush()];
  const option = (value, words, [shape, style] = []) => {
    const radio = element("input", { type: "radio", name: "brush", value });
    radio.checked = value === (chosen < classes.length || chosen === "delete" ? chosen : 0);
    const label = element("label", {}, radio, words);
    const mark = path(`M0 0${shape}`, style);
    const swatch = `<svg class="rb-swatch" viewBox="-7 -7 14 14" aria-hidden="true">${mark}</svg>`;
    if (shape) label.insertAdjacentHTML("beforeend", swatch);
    return label;
  };
  refill($("brushes"), [classes, marks, say("en", "zh")], () => [
    ...classes.map((name, at) =>
      option(at, say(`adds class ${name}`, `添加类别 ${name}`), marks[at]),
    ),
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
