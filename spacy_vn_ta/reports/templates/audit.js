const PAGE = 50, PLACES_AT_ONCE = 8;
const byId = (id) => document.getElementById(id);
// Search ignores case, Vietnamese accents, and "_" against space.
const fold = (text) => text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "")
  .replace(/[đð]/g, "d").replaceAll("_", " ");

// Strings are appended as text nodes, never parsed.
function make(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  if (className === "text") node.lang = document.documentElement.dataset.textLang;
  node.append(...children);
  return node;
}

function placeRow(place) {
  const where = place.file && place.line ? `${place.file}:${place.line}` : `doc ${place.doc}`;
  const parts = place.parts.map(([text, label]) => {
    if (!label) return make("span", "focus", text);
    const mark = make("mark", "", text);
    mark.dataset.label = label;
    return mark;
  });
  return make("div", "place", make("span", "note", `${place.corpus} · ${where}`),
    make("span", "text", place.before, ...parts, place.after));
}

function variantBlock(variant, open) {
  const spread = Object.entries(variant.corpora).map(([name, count]) => `${name} ${count}`);
  const block = make("details", "", make("summary", "", make("b", "", `${variant.count} × `),
    make("span", "text", variant.pattern), make("span", "note", spread.join(", "))));
  const rest = make("button", "", `Show ${variant.locations.length - PLACES_AT_ONCE} more`);
  rest.hidden = variant.locations.length <= PLACES_AT_ONCE;
  rest.onclick = () => rest.replaceWith(...variant.locations.slice(PLACES_AT_ONCE).map(placeRow));
  block.append(...variant.locations.slice(0, PLACES_AT_ONCE).map(placeRow), rest);
  block.open = open;
  return block;
}

function findingCard(finding) {
  const heading = make("h3", "", `${finding.rank}.`, make("span", "badge", kinds[finding.kind]),
    make("span", "text", finding.subject));
  const blocks = finding.variants.map((variant, index) => variantBlock(variant, index > 0 && index < 4));
  return make("section", "card finding", heading, ...blocks);
}

for (const finding of findings) {
  finding.places = finding.variants.flatMap((variant) => variant.locations);
  finding.labels = new Set(finding.places.flatMap((place) => place.parts.map((part) => part[1])));
}
const labels = new Set(findings.flatMap((finding) => [...finding.labels]));
byId("label").append(...[...labels].filter(Boolean).sort().map((label) => new Option(label, label)));

let matches = [];

function showMore() {
  const shown = byId("findings").children.length;
  byId("findings").append(...matches.slice(shown, shown + PAGE).map(findingCard));
  byId("more").hidden = shown + PAGE >= matches.length;
}

function searchable(finding) {
  const texts = finding.places.flatMap((place) => [place.text, place.file]);
  return finding.folded ??= fold([finding.subject, ...new Set(texts)].join("\n"));
}

function applyFilters() {
  const [kind, label, corpus] = ["kind", "label", "corpus"].map((id) => byId(id).value);
  const search = fold(byId("search").value.trim());
  matches = findings.filter((finding) => (!kind || finding.kind === kind)
    && (!label || finding.labels.has(label))
    && (!corpus || finding.variants.some((variant) => Object.hasOwn(variant.corpora, corpus)))
    && (!search || searchable(finding).includes(search)));
  byId("matches").textContent = `${matches.length} of ${findings.length} findings`;
  byId("findings").replaceChildren();
  showMore();
}

for (const id of ["kind", "label", "corpus", "search"]) byId(id).oninput = applyFilters;
byId("more").onclick = showMore;
applyFilters();
