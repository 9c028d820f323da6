// A session is {participant, list, order: [trial id], answers: [[rating, milliseconds, time]]}. It is written after
// every answer, to localStorage and to this tab's history entry, which outlasts a reload even where storage is blocked.
const $ = (id) => document.getElementById(id);
const address = new URLSearchParams(location.search);
const prefix = `sprl-judgments ${experiment.id} `;
const trials = new Map([experiment.practice, ...Object.values(experiment.lists)].flat().map((t) => [t.trial, t]));
let session = null, shownAt = 0, storageFailed = false;

function stored(participant) {
  let kept = null;
  try { kept = JSON.parse(localStorage.getItem(prefix + participant)); } catch { /* keep() tells the participant */ }
  const inTab = history.state?.[prefix];
  return inTab?.participant === participant && inTab.answers.length > (kept?.answers.length ?? -1) ? inTab : kept;
}

function keep() {
  try {
    localStorage.setItem(prefix + session.participant, JSON.stringify(session));
  } catch {
    storageFailed = true;
    warn("This browser cannot store your answers. Keep this tab open until you have saved them.");
  }
  history.replaceState({ [prefix]: session }, "");
}

function warn(message) {
  $("problem").textContent = message;
  $("problem").hidden = false;
}

// No item comes twice running, as about one shuffle in twenty has it.
function spacedOrder(list) {
  const order = [...list];
  do {
    for (let i = order.length - 1; i > 0; i--) {
      const j = Math.floor(Math.random() * (i + 1));
      [order[i], order[j]] = [order[j], order[i]];
    }
  } while (order.some((trial, i) => i > 0 && trial.item === order[i - 1].item));
  return order;
}

function newSession(participant) {
  const numbers = Object.keys(experiment.lists);
  const list = $("list").value || numbers[Math.floor(Math.random() * numbers.length)];
  const order = [...experiment.practice, ...spacedOrder(experiment.lists[list])].map((trial) => trial.trial);
  return { participant, list, order, answers: [] };
}

function csv({ participant, list, order, answers }) {
  const described = ["trial", "item", "position", "condition", "property", "sentence", "question"];
  const rows = answers.map((answer, i) => [participant, list, i + 1, ...described.map((c) => trials.get(order[i])[c]), ...answer]);
  // The apostrophe keeps a spreadsheet from running text as a formula.
  const cell = (value) => `"${String(value ?? "").replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const header = ["participant", "list", "order", ...described, "rating", "milliseconds", "answered_at"];
  return [header.join(","), ...rows.map((row) => row.map(cell).join(","))].join("\r\n") + "\r\n";
}

function download(saved) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", csv(saved)], { type: "text/csv" }));
  link.download = `judgments-${saved.participant.replace(/[^\p{L}\p{N}-]+/gu, "_")}.csv`;
  link.click();
}

function write(id, parts) {
  const node = (text, i) => Object.assign(document.createElement(i % 2 ? "strong" : "span"), { textContent: text });
  $(id).replaceChildren(...parts.map(node));
}

const isFinished = () => session.answers.length === session.order.length;

function show() {
  const screen = !session ? "welcome" : isFinished() ? "finished" : "trial";
  for (const id of ["welcome", "trial", "finished"]) $(id).hidden = id !== screen;
  if (screen === "trial") {
    const done = session.answers.length, practice = experiment.practice.length, total = session.order.length;
    const trial = trials.get(session.order[done]);
    $("place").textContent = done < practice
      ? `Practice ${done + 1} of ${practice}`
      : `${done === practice ? "The practice is over. " : ""}Question ${done - practice + 1} of ${total - practice}`;
    Object.assign($("progress"), { max: total, value: done });
    write("sentence", trial.sentence_parts);
    write("question", trial.question_parts);
    $("trial").reset();
    $("save-so-far").hidden = done <= practice;
    shownAt = performance.now();
  }
  if (screen === "finished") $("answers").value = csv(session);
  $({ welcome: "participant", trial: "sentence", finished: "thanks" }[screen]).focus();
}

function showStored() {
  $("stored").hidden = false;
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(prefix)).sort()) {
    const saved = stored(key.slice(prefix.length)), button = document.createElement("button");
    button.textContent = `Save ${saved.participant}: list ${saved.list}, ${saved.answers.length} of ${saved.order.length}`;
    button.onclick = () => download(saved);
    $("stored").append(button);
  }
}

$("welcome").onsubmit = (event) => {
  event.preventDefault();
  const participant = $("participant").value.trim();
  session = stored(participant) ?? newSession(participant);
  keep();
  show();
};

$("trial").onsubmit = (event) => {
  event.preventDefault();
  const latest = stored(session.participant);
  if (latest?.answers.length > session.answers.length) {
    session = latest;  // another tab has answered this question already
  } else {
    const rating = Number($("trial").elements.rating.value);
    session.answers.push([rating, Math.round(performance.now() - shownAt), new Date().toISOString()]);
  }
  keep();
  show();
  if (isFinished()) download(session);
};

document.addEventListener("keydown", (event) => {
  if ($("trial").hidden || event.ctrlKey || event.altKey || event.metaKey || event.repeat) return;
  const choice = /^[1-9]$/.test(event.key) && $("trial").elements.rating[event.key - 1];
  if (choice) {
    choice.checked = true;
    choice.focus();
  } else if (event.key === "Enter" && event.target.tagName !== "BUTTON") {
    event.preventDefault();
    $("trial").requestSubmit();
  }
});

$("save").onclick = $("save-so-far").onclick = () => download(session);
$("another").onclick = () => {
  if (storageFailed && !confirm("This browser cannot store these answers. Have you saved them?")) return;
  session = null;
  history.replaceState(null, "");
  $("participant").value = "";
  $("list").value = address.get("list") ?? "";
  show();
};
addEventListener("beforeunload", (event) => { if (storageFailed && session) event.preventDefault(); });

$("participant").value = address.get("participant") ?? address.get("PROLIFIC_PID") ?? "";
$("another").hidden = $("participant").value !== "";
$("list").value = address.get("list") ?? "";
$("list-choice").hidden = $("list").value !== "";
if (address.has("stored")) {
  showStored();
} else if (address.get("list") && !$("list").value) {
  warn(`This link asks for list ${address.get("list")}, which does not exist. Please tell the experimenter.`);
} else {
  if (history.state?.[prefix]) {
    session = stored(history.state[prefix].participant);
    keep();
  }
  show();
}
