// Pointing at a pair of curves, or stepping along them with the keyboard, reads out their numbers.
// Without scripts the page is whole, and only this is missing.
function say(curves, key, slots = {}) {
  return curves.sentences[key].replace(/\{(\w+)\}/g, (slot, name) => slots[name] ?? slot);
}

function describe(curves, step) {
  const [decimal, thousands] = curves.marks;
  const number = (value, digits) =>
    value.toLocaleString("en", digits).replace(/[.,-]/g, (mark) => ({ ".": decimal, ",": thousands, "-": "−" })[mark]);
  // Halves go away from zero, as in the report's text, even where binary arithmetic holds one as slightly less.
  const whole = 10 ** (curves.decimals + 2);
  const rounded = (share) => Math.sign(share) * Math.round(Math.abs(whole * share).toFixed(7));
  const places = { minimumFractionDigits: curves.decimals, maximumFractionDigits: curves.decimals };
  const points = (share) => number((100 * rounded(share)) / whole || 0, places);
  const percent = (share) => {
    if (share > 0 && rounded(share) === 0) return `<${points(1 / whole)}`;
    return share < 1 && rounded(share) === whole ? `>${points(1 - 1 / whole)}` : points(share);
  };
  const known = (share) => share !== null;
  const [difference, lower, upper] = curves.difference.map((values) => values[step]);
  const time = number(curves.time[step], { maximumSignificantDigits: 4 });
  const slots = { time: say(curves, time === "1" ? "time_one" : "time", { time }), measure: curves.compared, ci: curves.ci };
  const arms = curves.arms.map(({ name, estimate, at_risk, censored }) => {
    const counts = { arm: name, at_risk: number(at_risk[step]), censored: number(censored[step]) };
    return known(estimate[step]) ? say(curves, "arm", { ...counts, percent: percent(estimate[step]) }) : say(curves, "arm_not_known", counts);
  });
  const key = !known(difference) ? "difference_not_known" : lower < upper ? "difference_with_interval" : "difference";
  const gap = say(curves, key, { ...slots, difference: points(difference), lower: points(lower), upper: points(upper) });
  return [gap, ...arms].join("\n");
}

function attach(curves, place, picture, readout) {
  const [start, end] = place.limits;
  const [left, top, right, bottom] = place.box.map((share) => 100 * share);
  const last = curves.time.length - 1;
  const probe = Object.assign(document.createElement("div"), { className: "probe", tabIndex: 0, role: "slider" });
  const line = probe.appendChild(Object.assign(document.createElement("span"), { hidden: true }));
  probe.style.cssText = `left: ${left}%; top: ${top}%; width: ${right - left}%; height: ${bottom - top}%`;
  Object.assign(probe, { ariaLabel: say(curves, "slider", { treatment: curves.arms[0].name }), ariaValueMin: 0, ariaValueMax: last, ariaValueNow: 0 });
  let step = 0;

  function show(wanted) {
    step = Math.max(0, Math.min(last, wanted));
    line.hidden = false;
    line.style.left = `${(100 * (curves.time[step] - start)) / (end - start)}%`;
    probe.ariaValueNow = step;
    probe.ariaValueText = readout.textContent = describe(curves, step);
  }

  function point(event) {
    const box = probe.getBoundingClientRect();
    // A pixel ahead, so that a pointer on a tick is never just short of it.
    const time = start + ((event.clientX + 1 - box.left) / box.width) * (end - start);
    show(curves.time.findLastIndex((stop) => stop <= time));
  }

  probe.addEventListener("pointerdown", point);
  probe.addEventListener("pointermove", point);
  probe.addEventListener("focus", () => show(step));
  probe.addEventListener("keydown", (event) => {
    const leap = Math.ceil(last / 10);
    const move = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -1, ArrowUp: 1, PageDown: -leap, PageUp: leap, Home: -last, End: last }[event.key];
    if (move === undefined) return;
    event.preventDefault();
    show(step + move);
  });
  picture.append(probe);
}

for (const data of document.querySelectorAll("figure > script")) {
  const plots = JSON.parse(data.textContent);
  const readout = Object.assign(document.createElement("div"), { className: "readout", textContent: say(plots[0], "prompt") });
  data.before(readout);
  const pictures = data.parentElement.querySelectorAll(".picture");
  for (const curves of plots) for (const place of curves.places) attach(curves, place, pictures[place.page], readout);
}
