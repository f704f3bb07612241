// How much each person talked in one meeting, and how.
import { clock, colourOf, h, personLink } from "./dom.js";

export function speakerTable(data, playback) {
  const { habits, speakers, isApproximate } = data;
  if (!habits.length) return null;
  const about = isApproximate ? "≈ " : "";
  const knowsOverlap = habits[0].interruptions !== null;
  const most = Math.max(...habits.map((habit) => habit.share)) || 1;
  const headings = [
    ["Person"], ["Talk time"], ["Turns", "Times they took the floor, not counting an “mm-hm”"], ["Longest", "Their longest monologue"],
    speakers.length > 2 && ["Often after", "Who most often spoke just before them"],
    knowsOverlap && ["Cuts in", "Times they took the floor while someone else still had it"],
  ].filter(Boolean);
  const row = ({ speaker, seconds, share, turns, longest, follows, interruptions }) =>
    h(
      "tr", {},
      h("td", {}, personLink(...speakers[speaker])),
      h("td", {}, h("i.bar", { style: { width: `${(70 * share) / most}px`, background: colourOf(speakers[speaker][1]) } }), `${about}${clock(seconds)} · ${Math.round(100 * share)}%`),
      h("td", {}, String(turns)),
      h("td", {}, longest && h("button.plain", { title: "Play it", onclick: () => playback.playFrom(longest[0]) }, about + clock(longest[1] - longest[0]))),
      speakers.length > 2 && h("td", {}, follows !== null && personLink(...speakers[follows])),
      knowsOverlap && h("td", {}, String(interruptions)),
    );
  return h(
    "section.speakers", {},
    h("table", {}, h("thead", {}, h("tr", {}, headings.map(([name, title]) => h("th", { title }, name)))), h("tbody", {}, habits.map(row))),
  );
}
