
const kernels = document.getElementById("kernels");

function sortKernels(heading, byChange) {
  const column = heading.cellIndex;
  // Names start from A, and numbers from the largest. A second click turns the order round.
  const was = heading.getAttribute("aria-sort") ?? (column === 0 ? "descending" : "ascending");
  const sign = was === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyOf = (cell) =>
    column === 0 ? cell.textContent : Number(cell.dataset[byChange ? "change" : "value"] ?? 0);
  const keyed = [...kernels.tBodies[0].rows].map((row) => [keyOf(row.cells[column]), row]);
  keyed.sort(([a], [b]) => sign * (a < b ? -1 : a > b ? 1 : 0));
  kernels.tBodies[0].replaceChildren(...keyed.map(([, row]) => row));
}

kernels.tHead.addEventListener("click", (event) => {
  const heading = event.target.closest("th");
  if (heading) sortKernels(heading, event.shiftKey);
});
