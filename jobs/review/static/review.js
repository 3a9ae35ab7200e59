// Keys press the button or link that carries them in data-key. Everything also works with the mouse alone.
"use strict";

const findings = [...document.querySelectorAll("details[data-field]")];
const selected = () => findings.find((finding) => finding.open);
let evidence = [];
let shown = -1;
let leaving = false;

function markEvidence() {
  const field = selected()?.dataset.field.replace("af_type", "af");
  evidence.forEach((mark) => mark.classList.remove("asked"));
  evidence = [...document.querySelectorAll(`mark[data-fields~="${field}"]`)];
  evidence.forEach((mark) => mark.classList.add("asked"));
  shown = -1;
  showNextEvidence();
}

function showNextEvidence() {
  shown = (shown + 1) % evidence.length;
  evidence[shown]?.scrollIntoView({ block: "center" });
}

function move(step) {
  const next = findings[findings.indexOf(selected()) + step];
  if (next) {
    findings.forEach((finding) => (finding.open = finding === next));
    next.scrollIntoView({ block: "nearest" });
  }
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
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const typing = event.target.matches("select, input:not([type=radio], [type=checkbox])");
  const ownKey =
    (key === "Enter" && event.target.matches("a, button, summary")) ||
    (key.startsWith("Arrow") && event.target.matches("[type=radio]"));
  if (typing || ownKey || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = control(key);
  if (findings.length && (key === "ArrowDown" || key === "ArrowUp")) move(key === "ArrowDown" ? 1 : -1);
  else if (key === "e") showNextEvidence();
  else if (!target) return;
  else if (key === "/") target.focus();
  else if (!event.repeat) target.click(); // A key that is held down must not decide stay after stay unseen.
  event.preventDefault();
});

// A second press while the first is on its way would draw, or decide, twice.
document.addEventListener("submit", (event) => {
  if (leaving) event.preventDefault();
  leaving = true;
  setTimeout(() => (leaving = false), 5000);
});
window.addEventListener("pageshow", () => (leaving = false));
findings.forEach((finding) => finding.addEventListener("toggle", () => finding.open && markEvidence()));
