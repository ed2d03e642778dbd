// Move a file up or down among the others. The form sends them in the order shown.
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-move]");
  if (!button) return;
  const file = button.closest("li");
  // Its neighbour moves, so that the button keeps the focus.
  if (button.dataset.move === "up") file.after(file.previousElementSibling ?? "");
  else file.before(file.nextElementSibling ?? "");
  button.scrollIntoView({ block: "center" });
});
