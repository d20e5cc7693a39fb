// Putting the service's answers into words. Everything goes in as text, never as HTML.

export const byId = (id) => document.getElementById(id);
const isolated = (name) => `\u2068${name}\u2069`; // A right-to-left name must not turn the line.
const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Show a result, or with no arguments take it away. The tone is "good", "bad" or "wary". */
export function show(tone, headline = "", explanation = "", scores = []) {
  const result = byId("result");
  if (tone) result.className = tone;
  else result.removeAttribute("class");
  byId("headline").textContent = headline;
  byId("explanation").textContent = explanation;
  byId("scores").replaceChildren(...scores.map(scoreRow));
  if (tone) result.scrollIntoView({ block: "nearest" });
}

function scoreRow({ writer, score, threshold }) {
  const share = (value) => `${Math.min(Math.max(value / (2.5 * threshold), 0.01), 1) * 100}%`;
  const bar = element("span", { className: "bar", title: `Needs ${threshold.toFixed(2)}` });
  bar.style.setProperty("--score", share(score));
  bar.style.setProperty("--threshold", share(threshold));
  const figure = element("span", {}, score.toFixed(2));
  return element("li", {}, element("span", {}, isolated(writer)), bar, figure);
}

export function showEnrollment({ writer, warnings }) {
  const words = [...warnings.map(sentence), "Now sign once more, to try it."].join(" ");
  show(warnings.length ? "wary" : "good", `${isolated(writer)} is enrolled`, words);
}

export function showDecision(name, { accepted, reason, score, threshold, retry_after: wait }) {
  const writer = isolated(name);
  const scores = Number.isFinite(score) ? [{ writer: "Score", score, threshold }] : [];
  const needs = scores.length ? ` The pass mark is ${threshold.toFixed(2)}.` : "";
  if (accepted) {
    show("good", "Accepted", `This signature matches ${writer}.${needs}`, scores);
  } else if (reason === "replay") {
    show("bad", "Rejected as a copy", "Nobody signs twice alike, and this one was seen before.");
  } else if (reason === "locked") {
    show("wary", "Locked", `Too many mismatches in a row. Try again in ${Math.ceil(wait)} s.`);
  } else {
    show("bad", "Rejected", `This signature does not match ${writer}.${needs}`, scores);
  }
}

export function showSearch({ writer, candidates }) {
  if (writer !== null) {
    const caveat = "This is a search: only Verify confirms who signed.";
    show("good", `You look like ${isolated(writer)}`, caveat, candidates);
  } else {
    show("wary", "Nobody found", "No enrolled writer is close enough.", candidates);
  }
}

export function showProblem({ code, detail, position }, name) {
  const known = {
    unknown_writer: [`${isolated(name)} is not enrolled`, "Check the spelling, or enrol first."],
    already_enrolled: [`${isolated(name)} is already enrolled`, "Verify, or choose another name."],
    unusable_signature: ["Please sign once more", "That was too slight to judge."],
    unauthorized: ["That key does not work", "A link's key ends when its service stops."],
  };
  if (position !== undefined) {
    // The others have moved up, so the number in the service's words would now point at a good one.
    const why = detail.replace(/^reference \d+/, "it").replace(/reference \d+/, "another");
    const cause = code === "enrollment_refused" ? why.split(";")[0] : "it could not be judged";
    show("wary", "Please sign once more", sentence(`one signature was taken out: ${cause}`));
  } else {
    show("wary", ...(known[code] ?? ["That did not work", sentence(detail)]));
  }
}
