// The page's two languages, and what its other scripts share.

const { axes, clamp, element, mount, path, pointerPlace, showCommand, text } = window.rosenblatt;
const $ = (id) => document.getElementById(id);
const say = (english, chinese) => (document.documentElement.lang === "en" ? english : chinese);
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** An element that `setLanguage` keeps in the page's language. */
function worded(name, { en, zh }, properties = {}) {
  const made = element(name, properties, say(en, zh));
  Object.assign(made.dataset, { en, zh });
  return made;
}

function setLanguage(lang) {
  document.documentElement.lang = lang === "zh" ? "zh-Hans" : "en";
  for (const node of document.querySelectorAll("[data-zh]")) {
    node.dataset.en ??= node.textContent;
    if (node.textContent !== node.dataset[lang]) node.textContent = node.dataset[lang];
  }
}

/** Replaces a container's controls only when they differ, so that none loses the focus. */
function refill(container, key, make) {
  if (container.dataset.key === JSON.stringify(key)) return;
  container.dataset.key = JSON.stringify(key);
  container.replaceChildren(...make());
}

/**
 * Shows a failure of the run, of reading or of a download, under the field that it is about if there
 * is one. With no error, takes the last one away.
 */
function tell(topic, error) {
  const id = `${topic}-message`;
  $(id)?.remove();
  const marked = document.querySelector(`[aria-errormessage=${id}]`);
  for (const name of ["aria-invalid", "aria-errormessage"]) marked?.removeAttribute(name);
  if (!error) return;
  const words = error.message[0].toUpperCase() + error.message.slice(1);
  const message = element("p", { id, className: "message", role: "alert" }, words);
  const field = fieldOf(topic, error);
  if (field) {
    field.ariaInvalid = "true";
    field.setAttribute("aria-errormessage", id);
    field.parentElement.after(message);
    field.closest("details")?.setAttribute("open", "");
  } else {
    $(`${topic}-messages`).append(message);
  }
  // A run fails while the user is at work elsewhere, and the verdict's place says so.
  if (topic !== "run") message.scrollIntoView({ block: "nearest" });
}

function fieldOf(topic, { setting }) {
  const field = $(`${topic === "run" ? "set" : topic}-${setting}`);
  return field?.matches("label:not([hidden]) > *") ? field : null;
}
