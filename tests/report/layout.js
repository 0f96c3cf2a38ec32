// Runs in a page, with every table opened. Counts its figures, and lists what a reader would miss.
() => {
  document.querySelectorAll("details").forEach((each) => (each.open = true));
  const faults = [];
  const blame = (fault, element) => faults.push(`${fault}: ${element.outerHTML.slice(0, 120)}`);
  const width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) blame("off the page", document.body);

  for (const element of document.querySelectorAll("main :not(svg *), svg text")) {
    const box = element.getBoundingClientRect();
    if (box.width && (box.left < 0 || box.right > width)) blame("off the page", element);
    const spills =
      element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 1;
    const hides = element instanceof HTMLElement && getComputedStyle(element).overflow !== "visible";
    if (spills && hides) blame("clipped", element);
  }

  const figures = document.querySelectorAll("figure");
  for (const figure of figures) {
    // Rules are strokes too, so only the colours of data count.
    const marks = [...figure.querySelectorAll("svg > g path, svg use, td.win")].filter((mark) => {
      const box = mark.getBoundingClientRect();
      return box.width + box.height > 0 && !/--rule/.test(mark.getAttribute("style"));
    });
    if (!marks.length) blame("not drawn", figure);
    if (!figure.querySelector(".tip title, td[title]")) blame("no tooltip", figure);
    if (!figure.querySelector("details tbody tr")) blame("no table", figure);
  }
  return { figures: figures.length, faults };
}
