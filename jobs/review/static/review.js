// Keys press the button or link that carries them in data-key. Everything also works with the mouse alone.
import { keepDraft } from "./drafts.js";

const SETTLING_MS = 1000;
const SAME_AS = { j: "y", o: "y" }; // Ja, oui.
const findings = [...document.querySelectorAll("details[data-field]")];
const selected = () => findings.find((finding) => finding.open);
let evidence = [];
let shown = 0;
let leaving = false;
let settling;

function showFinding() {
  const marks = selected().dataset.shownBy.split(" ").map((field) => `mark[data-fields~="${field}"]`);
  evidence.forEach((mark) => mark.classList.remove("asked"));
  evidence = [...document.querySelectorAll(marks)].sort((a, b) => a.dataset.rank - b.dataset.rank);
  evidence.forEach((mark) => mark.classList.add("asked"));
  showEvidence(0);
  selected().scrollIntoView({ block: "nearest" });
  // The browser's Back must reopen this finding, and no other.
  const address = new URL(location);
  address.searchParams.set("field", selected().dataset.field);
  history.replaceState(null, "", address);
}

function showEvidence(number) {
  shown = number % evidence.length;
  evidence[shown]?.scrollIntoView({ block: "start" });
}

function move(step) {
  const next = findings[findings.indexOf(selected()) + step];
  if (next) findings.forEach((finding) => (finding.open = finding === next));
}

// After a save has moved the reviewer on, nothing is decided until the keys have rested: it would be decided unread.
function settle() {
  clearTimeout(settling);
  document.body.classList.add("settling");
  settling = setTimeout(() => document.body.classList.remove("settling"), SETTLING_MS);
}

function isInSight(control) {
  const { top, bottom } = control.getBoundingClientRect();
  const frame = (control.closest("aside") ?? document.body).getBoundingClientRect();
  return top >= Math.max(frame.top, 0) - 1 && bottom <= Math.min(frame.bottom, innerHeight) + 1;
}

// A key that would save what is out of sight only brings it into sight.
function press(control) {
  const isHidden = control.matches("aside button") && !isInSight(control);
  if (isHidden) [control.closest("details"), control].forEach((each) => each?.scrollIntoView({ block: "nearest" }));
  else control.click();
  if (control.type === "radio") control.scrollIntoView({ block: "center" });
}

function control(key) {
  const inReach = (each) => each.dataset.key === key && (each.closest("details")?.open ?? true);
  // In an audit, Y and N answer the first question that is still open.
  const answer = { y: "true", n: "false" }[key];
  return (
    [...document.querySelectorAll("[data-key]")].find(inReach) ??
    document.querySelector(`input[type=radio][value=${answer}]:invalid`)
  );
}

document.addEventListener("keydown", (event) => {
  const typed = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const key = SAME_AS[typed] ?? typed;
  // In an audit's lists and boxes these keep their meaning: N would choose "Not stated".
  const isAnswer = ["y", "n", "Enter"].includes(key) && event.target.matches(".audit :is(select, .number)");
  const typing = !isAnswer && event.target.matches("select, input:not([type=radio], [type=checkbox])");
  const ownKey =
    (key === "Enter" && event.target.matches("a, button, summary")) ||
    (key.startsWith("Arrow") && event.target.matches("[type=radio]"));
  if (typing || ownKey || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = control(key);
  if (findings.length && (key === "ArrowDown" || key === "ArrowUp")) move(key === "ArrowDown" ? 1 : -1);
  else if (key === "e") showEvidence(shown + 1);
  else if (!target && !isAnswer) return;
  else if (key === "/") target.focus();
  else if (target && !event.repeat) press(target);
  event.preventDefault();
});

// A second press while the first is on its way would draw, or decide, twice.
document.addEventListener("submit", (event) => {
  const tooSoon = document.body.matches(".settling") && event.target.closest("aside");
  if (tooSoon || leaving) event.preventDefault();
  if (tooSoon) return settle();
  leaving = true;
  setTimeout(() => (leaving = false), 5000);
});
window.addEventListener("pageshow", () => (leaving = false));

findings.forEach((finding) => finding.addEventListener("toggle", () => finding.open && showFinding()));
document.querySelectorAll("form[data-draft]").forEach(keepDraft);
document.querySelector(".letters")?.focus({ preventScroll: true });
if (selected()) showFinding();
if ("movedOn" in document.body.dataset) settle();
