let timer;

/** Say something briefly. An error stays for longer, and so does an `action`: `{ label, run }`. */
export function toast(message, { error = false, action } = {}) {
  const element = document.getElementById("toast");
  element.textContent = message;
  if (action) {
    const button = Object.assign(document.createElement("button"), { textContent: action.label });
    button.addEventListener("click", () => (element.replaceChildren(), action.run()));
    element.append(button);
  }
  clearTimeout(timer);
  timer = setTimeout(() => (element.textContent = ""), action ? 30000 : error ? 10000 : 2000);
}
