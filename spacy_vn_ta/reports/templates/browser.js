"use strict";
// Only one page of cases is ever in the document, and all text goes in as text nodes.
const PAGE_SIZE = 50;
const byId = (id) => document.getElementById(id);
const { sides, types, cases } = JSON.parse(byId("data").textContent);
let rows = [];
let page = 0;
let openGroup = null;

// As typed on a plain keyboard. Tamil vowel signs are not accents, and stay.
const fold = (text) => text.normalize("NFD").toLowerCase()
  .replace(/[\u0300-\u036f\u200b-\u200f]/g, "").replace(/[đð]/g, "d").replace(/[\s_]+/g, " ");
const number = (value) => value.toLocaleString("en");

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function searchText(item) {
  const name = item.readings[0].map(([text]) => text).join("");
  return (item.folded ??= fold(`${item.before}${name}${item.after} ${item.location}`));
}

function select() {
  const [type, label, order] = ["type", "label", "order"].map((id) => byId(id).value);
  const query = fold(byId("search").value).trim();
  const found = cases.filter((item) =>
    (!type || item.types.includes(type)) && (!label || item.labels.has(label)) &&
    (openGroup === null || item.group === openGroup) && (!query || searchText(item).includes(query)));
  if (order === "confident") found.sort((a, b) => (b.score ?? -1) - (a.score ?? -1));
  const folded = order === "frequent" && openGroup === null;
  const groups = new Map();
  found.forEach((item, index) => {
    const key = folded ? item.group : index;
    if (!groups.has(key)) groups.set(key, { item, count: 0 });
    groups.get(key).count += 1;
  });
  rows = [...groups.values()].sort((a, b) => b.count - a.count);
  const distinct = folded ? `, ${number(rows.length)} distinct` : "";
  byId("status").dataset.found = `${number(found.length)} of ${number(cases.length)} cases${distinct}`;
  show(0);
}

// Each entity as "start end label", to tell right predictions from wrong.
function entityKeys(pieces) {
  let offset = 0;
  return pieces.map(([text, label]) => `${offset} ${offset += text.length} ${label}`);
}

function reading(item, side) {
  const gold = entityKeys(item.readings[0]);
  const keys = entityKeys(item.readings[side]);
  const pieces = item.readings[side].map(([text, label], index) => {
    if (!label) return element("span", "unmarked", text);
    const mark = element("mark", !side ? "" : gold.includes(keys[index]) ? "right" : "wrong", text);
    mark.dataset.label = label;
    return mark;
  });
  const context = (text) => element("span", "context", text);
  const line = element("div", "text", context(item.before), ...pieces, context(item.after));
  line.lang = document.documentElement.dataset.textLang;
  return [element("span", "side", sides[side]), line];
}

function groupButton(text, group) {
  const button = element("button", "", text);
  button.onclick = () => { openGroup = group; select(); byId("browser").scrollIntoView(); };
  return button;
}

function draw({ item, count }) {
  const score = item.score === null ? "" : ` · score ${item.score.toFixed(3)}`;
  const about = element("div", "about",
    ...item.types.map((type) => element("span", "badge", types[type])),
    element("p", "note", item.location + score));
  if (count > 1) about.append(groupButton(`${number(count)} times: show all`, item.group));
  const readings = element("div", "readings", ...sides.flatMap((_, side) => reading(item, side)));
  return element("div", "case", about, readings);
}

function show(wanted) {
  page = wanted;
  const pages = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
  byId("cases").replaceChildren(...rows.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map(draw));
  const status = byId("status");
  status.textContent = `${status.dataset.found}. Page ${page + 1} of ${number(pages)}. `;
  if (openGroup !== null) status.append(groupButton("Back to all cases", null));
  byId("previous").disabled = page === 0;
  byId("next").disabled = page === pages - 1;
}

function addOptions(id, values, nameOf, has) {
  for (const value of values) {
    const count = cases.filter((item) => has(item, value)).length;
    if (count) byId(id).append(new Option(`${nameOf(value)} (${number(count)})`, value));
  }
}

const labels = new Set();
for (const item of cases) {
  item.labels = new Set(item.readings.flat().map(([, label]) => label).filter(Boolean));
  item.labels.forEach((label) => labels.add(label));
}
addOptions("type", Object.keys(types), (type) => types[type], (item, type) => item.types.includes(type));
addOptions("label", [...labels].sort(), String, (item, label) => item.labels.has(label));
if (cases.every((item) => item.score === null)) document.querySelector("#order [value=confident]").remove();
for (const id of ["type", "label", "search", "order"]) {
  byId(id).addEventListener("input", () => { openGroup = null; select(); });
}
for (const [id, step] of [["previous", -1], ["next", 1]]) {
  byId(id).onclick = () => { show(page + step); byId("browser").scrollIntoView(); };
}
select();
