"use strict";
const form = document.getElementById("filters");
const findings = [...document.querySelectorAll("article")];
const { kind, file, rank, shown } = form.elements;

function hasRank(runs, wanted) {
  return runs.split(" ").some((run) => {
    const [first, last] = run.split("-").map(Number);
    return first <= wanted && wanted <= last;
  });
}

function filter() {
  for (const finding of findings) {
    finding.hidden =
      (kind.value !== "" && finding.dataset.kind !== kind.value) ||
      (file.value !== "" && finding.dataset.file !== file.value) ||
      (rank.value !== "" && !hasRank(finding.dataset.ranks, Number(rank.value)));
  }
  shown.value = `${findings.filter((finding) => !finding.hidden).length} of ${findings.length} shown`;
}

// The address holds the filters, so that a link to a view can be passed on.
const linked = new URLSearchParams(location.hash.slice(1));
for (const field of [kind, file, rank]) field.value = linked.get(field.name) ?? "";
form.addEventListener("input", () => {
  const chosen = [...new FormData(form)].filter(([, value]) => value !== "");
  location.replace(`#${new URLSearchParams(chosen)}`);
  filter();
});
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = findings.length === 0;
filter();
