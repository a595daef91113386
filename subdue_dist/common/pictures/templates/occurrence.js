// Shows the occurrence in a template, and returns the view that it used.
// Unless one is asked for, that is the close-up if its marked vertices can be read all at once.
function showOccurrence(panel, template, wanted, openKey) {
  panel.replaceChildren(template.content.cloneNode(true));
  const canvas = panel.querySelector(".canvas");
  const svg = canvas.firstElementChild;
  if (!svg) return "";
  const { whole, marked } = fittingScales(canvas);
  const isCompact = canvas.matches(".compact");
  const view = viewsOf(template).includes(wanted) ? wanted : "";
  const chosen = view || (marked >= READABLE_SCALE ? "close" : isCompact ? "fit" : "outline");
  panel.className = `as-${chosen}`;
  if (chosen === "outline") canvas.replaceChildren(outlineOf(template.dataset.outline, openKey));
  else setScale(svg, chosen === "fit" ? whole : Math.max(whole, READABLE_SCALE));
  const opened = canvas.querySelector(`[data-key="${openKey}"]`);
  centre(canvas, opened ? [opened.parentNode] : marksOf(canvas));
  if (chosen === "outline") canvas.scrollLeft = Math.min(canvas.scrollLeft, indentOf(canvas));
  opened?.focus({ preventScroll: true });
  return chosen;
}

function indentOf(canvas) {
  return (
    canvas.scrollLeft +
    boundsOf(marksOf(canvas)).left -
    canvas.getBoundingClientRect().left -
    FRAME_MARGIN
  );
}

function viewsOf(template) {
  return template.dataset.outline === "[]" ? ["close", "fit"] : ["close", "fit", "outline"];
}
