const filter = document.getElementById("filter");
const notable = document.getElementById("notable");
const rows = [...document.querySelectorAll("tr.row")].map((element) => ({
  element,
  name: element.cells[0].textContent.toLowerCase(),
  isResult: element.closest("table").id === "results",
}));

function update() {
  const words = filter.value.toLowerCase().split(/\s+/);
  for (const { element, name } of rows) {
    element.hidden =
      !words.every((word) => name.includes(word)) ||
      (notable.checked && !element.classList.contains("notable"));
    const logs = element.nextElementSibling;
    if (logs?.classList.contains("logs")) logs.hidden = element.hidden;
  }
  const results = rows.filter((row) => row.isResult);
  const shown = results.filter((row) => !row.element.hidden);
  document.getElementById("shown").value = `${shown.length} of ${results.length} rows`;
}

// A long table opens on what matters.
notable.checked = rows.length > 200 && document.querySelector("#results .notable") !== null;
document.getElementById("controls").addEventListener("input", update);
document.getElementById("controls").addEventListener("submit", (event) => event.preventDefault());
update();
