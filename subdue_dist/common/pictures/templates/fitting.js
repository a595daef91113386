// Sizing a drawing to its frame. A scale is in pixels for each of the drawing's points.
const READABLE_SCALE = 0.92;
const LARGEST_SCALE = 1.4;
const FRAME_MARGIN = 12;

function setScale(svg, scale) {
  const { width, height } = svg.viewBox.baseVal;
  Object.assign(svg.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  svg.style.setProperty("--scale", scale);
}

function boundsOf(elements) {
  const boxes = [...elements].map((element) => element.getBoundingClientRect());
  const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
  const [right, bottom] = ["right", "bottom"].map((side) =>
    Math.max(...boxes.map((box) => box[side])),
  );
  return new DOMRect(left, top, right - left, bottom - top);
}

// What deviates, or else what is marked, or else the whole drawing.
function marksOf(canvas) {
  const kinds = [".odd", ".node.hit, .row.hit", ":scope > *"];
  return kinds.map((kind) => canvas.querySelectorAll(kind)).find((marks) => marks.length);
}

// The largest scales at which the whole drawing, and its marked vertices, are in the frame.
function fittingScales(canvas) {
  const svg = canvas.firstElementChild;
  setScale(svg, 1);
  const [whole, marked] = [boundsOf([svg]), boundsOf(marksOf(canvas))];
  // A frame may grow with its drawing, and gains scroll bars when it overflows.
  setScale(svg, 100);
  const [width, height] = [canvas.clientWidth - FRAME_MARGIN, canvas.clientHeight - FRAME_MARGIN];
  const fitting = (box) => Math.min(width / box.width, height / box.height, LARGEST_SCALE);
  return { whole: fitting(whole), marked: fitting(marked) };
}

function centre(canvas, elements) {
  const [frame, box] = [canvas.getBoundingClientRect(), boundsOf(elements)];
  canvas.scrollLeft +=
    box.left - frame.left - canvas.clientLeft - (canvas.clientWidth - box.width) / 2;
  canvas.scrollTop +=
    box.top -
    frame.top -
    canvas.clientTop -
    Math.max(canvas.clientHeight - box.height, FRAME_MARGIN) / 2;
}

// A drawing that would be too small to read scrolls instead, unless it is to be shown whole.
function fitOverview(canvas, button, isWhole) {
  const { whole } = fittingScales(canvas);
  Object.assign(button, { hidden: whole >= READABLE_SCALE, ariaPressed: isWhole });
  setScale(canvas.firstElementChild, isWhole ? whole : Math.max(whole, READABLE_SCALE));
  // The root of a tall lattice stands far below its best pattern.
  const first = canvas.querySelector(".frame");
  centre(canvas, [canvas.querySelector(".frame.card-0") ?? first]);
  const { scrollTop } = canvas;
  centre(canvas, [first]);
  canvas.scrollTop = Math.min(canvas.scrollTop, scrollTop);
}
