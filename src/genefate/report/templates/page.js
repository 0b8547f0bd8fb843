const PAGE_ROWS = 15;

function showRows(box) {
  const { columns, rows } = JSON.parse(box.querySelector("script").textContent);
  const search = box.querySelector("input");
  const [previous, next] = box.querySelectorAll(".pager button");
  const isNumber = columns.map((_, at) => rows.some((row) => typeof row[at] === "number"));
  let matching = rows;
  let first = 0;

  function draw() {
    const body = box.querySelector("tbody");
    body.replaceChildren();
    const shown = matching.slice(first, first + PAGE_ROWS);
    for (const row of shown) {
      const line = body.insertRow();
      row.forEach((value, at) => {
        const cell = line.insertCell();
        cell.textContent = value ?? "";
        cell.classList.toggle("number", isNumber[at]);
      });
    }
    box.querySelector(".pager span").textContent = shown.length
      ? `${first + 1} to ${first + shown.length} of ${matching.length.toLocaleString("en")}`
      : "No row matches";
    previous.disabled = first === 0;
    next.disabled = first + PAGE_ROWS >= matching.length;
  }

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    matching = rows.filter((row) => {
      const text = words.length ? row.join("\t").toLowerCase() : "";
      return words.every((word) => text.includes(word));
    });
    first = 0;
    draw();
  }

  function sortBy(at, heading) {
    const order = heading.getAttribute("aria-sort");
    const descending = order ? order === "ascending" : isNumber[at];
    for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    rows.sort(({ [at]: a }, { [at]: b }) =>
      a === null || b === null ? (a === null) - (b === null) : ((a > b) - (a < b)) * (descending ? -1 : 1));
    filter();
  }

  const headings = box.querySelector("thead").insertRow();
  columns.forEach((name, at) => {
    const heading = headings.appendChild(document.createElement("th"));
    heading.appendChild(document.createElement("button")).textContent = name;
    heading.classList.toggle("number", isNumber[at]);
    heading.onclick = () => sortBy(at, heading);
  });
  search.oninput = filter;
  previous.onclick = () => { first -= PAGE_ROWS; draw(); };
  next.onclick = () => { first += PAGE_ROWS; draw(); };
  search.hidden = box.querySelector(".pager").hidden = rows.length <= PAGE_ROWS;
  draw();
}

function offerDownload(figure) {
  figure.querySelector("button").onclick = () => {
    const svg = new XMLSerializer().serializeToString(figure.querySelector("svg"));
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    link.download = `${figure.querySelector("h3").textContent}.svg`;
    link.click();
  };
}

document.querySelectorAll(".rows").forEach(showRows);
document.querySelectorAll("figure").forEach(offerDownload);
