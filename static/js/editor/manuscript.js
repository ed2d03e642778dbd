// The manuscript page.
import { askToAdopt, modelWords } from "./adoption.js";
import "./outline.js";
import { delivered } from "./unsent.js";

const refresh = () => document.getElementById("refresh").dispatchEvent(new Event("refresh"));
document.addEventListener("rearranged", refresh);
delivered.then((isAny) => isAny && refresh());

document.addEventListener("beforeinput", async (event) => {
  const { target: box, data } = event;
  const words = data && box.matches("#append textarea") && modelWords(data, () => box.value);
  if (!words) return;
  event.preventDefault();
  if (!(await askToAdopt(words))) return;
  box.setRangeText(data, box.selectionStart, box.selectionEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
});
