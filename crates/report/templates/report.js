for (const replay of document.querySelectorAll(".rb-replay")) {
  for (const event of ["click", "input", "keydown"]) {
    replay.addEventListener(event, () => replay.classList.add("used"), { capture: true });
  }
}
for (const code of document.querySelectorAll(".command code")) {
  window.rosenblatt.showCommand(code, code.textContent);
}
