// The signing page: enrol, verify, and ask "who am I?".

import "./paraph-pad.js";
import {
  byId, element, show, showDecision, showEnrollment, showProblem, showSearch,
} from "./results.js";
import { call, hasKey, takeKeyFromLink, useKey } from "./service.js";

const WANTED = 5; // References.

const { entrance, signing } = document.forms;
const { mode, writer, submit } = signing.elements;
const pad = signing.querySelector("paraph-pad");

// They are sent together, so that a person who gives up leaves nothing half enrolled.
const references = [];

const MODES = {
  enroll: {
    hint: `Sign ${WANTED} times, at your usual pace, with the pen or finger that you will use later.`,
    button: () => (references.length < WANTED - 1 ? "Add signature" : "Finish enrolling"),
    act: enroll,
  },
  verify: {
    hint: "Sign as you did when you enrolled.",
    button: () => "Verify",
    act: async (name) => showDecision(name, await call("verify", { writer: name }, [pad.value])),
  },
  identify: {
    hint: "Sign, and every enrolled writer is searched.",
    button: () => "Find me",
    act: async () => showSearch(await call("identify", { top: 3 }, [pad.value])),
  },
};

async function enroll(name) {
  if (!references.length) await refuseIfKnown(name);
  const all = [...references, pad.value];
  if (all.length === WANTED) {
    try {
      showEnrollment(await call("enroll", { writer: name }, all));
    } catch (problem) {
      if (problem.position < WANTED) {
        references.splice(0, WANTED, ...all.filter((_, n) => n !== problem.position));
      }
      throw problem;
    }
    references.length = 0;
    mode.value = "verify";
  } else {
    references.push(pad.value);
  }
}

async function refuseIfKnown(name) {
  try {
    await call("writer", { writer: name });
  } catch (problem) {
    if (problem.code === "unknown_writer") return;
    throw problem;
  }
  throw { code: "already_enrolled" };
}

function render() {
  const { hint, button } = MODES[mode.value];
  byId("hint").textContent = hint;
  submit.textContent = button();
  byId("naming").hidden = writer.disabled = mode.value === "identify";
  byId("slots").hidden = mode.value !== "enroll";
  byId("slots").replaceChildren(...Array.from({ length: WANTED }, (_, n) => slot(n)));
}

function slot(n) {
  if (n >= references.length) return element("li", {}, `${n + 1}`);
  const label = `Remove signature ${n + 1}`;
  const onclick = () => {
    references.splice(n, 1);
    render();
    submit.focus();
  };
  const properties = { type: "button", title: label, ariaLabel: label, onclick };
  return element("li", {}, element("button", properties, thumbnail(JSON.parse(references[n]))));
}

function thumbnail({ x, y, stroke }) {
  const [left, top] = [Math.min(...x), Math.max(...y)];
  const [width, height] = [Math.max(...x) - left, top - Math.min(...y)];
  const zoom = Math.min(216 / (width + 1), 76 / (height + 1));
  const canvas = element("canvas", { width: width * zoom + 4, height: height * zoom + 4 });
  const pen = Object.assign(canvas.getContext("2d"), { lineWidth: 2, strokeStyle: "#16296b" });
  pen.lineJoin = "round";
  x.forEach((_, n) => {
    const step = stroke[n] === stroke[n - 1] ? "lineTo" : "moveTo";
    pen[step]((x[n] - left) * zoom + 2, (top - y[n]) * zoom + 2);
  });
  pen.stroke();
  return canvas;
}

function admit(admitted) {
  [entrance.hidden, signing.hidden] = [admitted, !admitted];
  (admitted ? writer : entrance.elements.key).focus();
}

async function enter() {
  takeKeyFromLink();
  show();
  try {
    admit(hasKey() && Boolean(await call("key")));
  } catch (problem) {
    admit(false);
    showProblem(problem);
  }
}

signing.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (signing.ariaBusy === "true") return;
  if (pad.empty) return show("wary", "Sign in the box first");
  const name = writer.value.trim();
  signing.ariaBusy = "true";
  show();
  try {
    await MODES[mode.value].act(name);
    pad.clear();
  } catch (problem) {
    if (problem.code === "unauthorized") admit(false);
    if (problem.position !== undefined || problem.code === "unusable_signature") pad.clear();
    showProblem(problem, name);
  } finally {
    signing.ariaBusy = "false";
    render();
  }
});

byId("modes").addEventListener("change", () => {
  show();
  render();
});

entrance.addEventListener("submit", (event) => {
  event.preventDefault();
  useKey(entrance.elements.key.value);
  entrance.reset();
  enter();
});

addEventListener("hashchange", enter);
render();
enter();
