// The artist table. Cells are filled through textContent, so a name is never read as markup.
const { columns, genreSets, colours, rows } = JSON.parse(
  document.getElementById("artist-data").textContent,
);
const PAGE_ROWS = 20;
const [NAME, GENRES] = [0, 1];
const [search, genre, range, previous, next, table] = [
  "search", "genre", "range", "previous", "next", "table",
].map((part) => document.getElementById(`artist-${part}`));

const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase();
const artists = rows.map((cells) => ({ cells, key: folded(cells[NAME]) }));
const alphabet = new Intl.Collator();
let [sortedBy, descending, page] = [null, true, 0];

function element(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function numeral(value) {
  if (value === null) return "–";
  const digits = { minimumSignificantDigits: 3, maximumSignificantDigits: 3 };
  return value.toLocaleString("en", Number.isInteger(value) ? {} : digits);
}

function sortBy(column) {
  descending = column === sortedBy ? !descending : column > GENRES;
  sortedBy = column;
  const valueOf = ({ cells }) =>
    column === GENRES ? genreSets[cells[GENRES]].join() || null : cells[column];
  artists.sort((first, second) => {
    const [a, b] = [valueOf(first), valueOf(second)];
    if (a === null || b === null) return (a === null) - (b === null);
    return (descending ? -1 : 1) * (column > GENRES ? a - b : alphabet.compare(a, b));
  });
  [...table.tHead.rows[0].cells].forEach((header, position) => {
    header.ariaSort = position !== column ? null : descending ? "descending" : "ascending";
  });
  show(0);
}

function show(wanted) {
  page = wanted;
  const text = folded(search.value.trim());
  const found = artists.filter(
    ({ cells, key }) =>
      key.includes(text) && (!genre.value || genreSets[cells[GENRES]].includes(genre.value)),
  );
  const [start, end] = [page * PAGE_ROWS, Math.min((page + 1) * PAGE_ROWS, found.length)];
  table.tBodies[0].replaceChildren();
  for (const { cells } of found.slice(start, end)) {
    const row = table.tBodies[0].insertRow();
    element(row, "td", { textContent: cells[NAME] });
    const genres = row.insertCell();
    for (const name of genreSets[cells[GENRES]]) {
      const chip = element(genres, "span", { className: "genre", textContent: name });
      chip.style.setProperty("--colour", colours[name]);
    }
    for (const value of cells.slice(GENRES + 1)) {
      element(row, "td", { className: "number", textContent: numeral(value) });
    }
  }
  range.textContent = found.length
    ? `${numeral(start + 1)}–${numeral(end)} of ${numeral(found.length)}`
    : "No artist in this table matches.";
  previous.disabled = page === 0;
  next.disabled = end === found.length;
}

columns.forEach((name, column) => {
  const header = element(table.tHead.rows[0], "th", { className: column > GENRES ? "number" : "" });
  element(header, "button", { textContent: name, onclick: () => sortBy(column) });
});
for (const name of Object.keys(colours)) element(genre, "option", { textContent: name, value: name });
genre.hidden = genre.length === 1;
search.oninput = genre.onchange = () => show(0);
previous.onclick = () => show(page - 1);
next.onclick = () => show(page + 1);
sortBy(GENRES + 1);

addEventListener("beforeprint", () => {
  for (const folding of document.querySelectorAll("details")) folding.open = true;
});
