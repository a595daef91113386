// An occurrence as nested rows. At first it shows the marked rows, and the way down to them.
const MOST_OPENED_AT_ONCE = 40;

function element(tag, className, ...content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

// The fields are those of `Row` in outline.py.
function readRows(json) {
  const fields = JSON.parse(json);
  const rows = fields.map(([parent, link, label, caption, role, colour, key, hidden]) => ({
    parent,
    link,
    label,
    caption,
    role,
    colour,
    key,
    hidden,
    children: [],
    isShown: role !== "around",
  }));
  for (const row of [...rows].reverse()) {
    row.parent = rows[row.parent];
    row.parent?.children.unshift(row);
    if (row.parent && row.isShown) row.parent.isShown = true;
  }
  return rows;
}

const below = (row) => row.children.flatMap((child) => [child, ...below(child)]);
const folded = (row) =>
  row.children.filter((child) => !child.isShown).flatMap((child) => [child, ...below(child)]);

function unfold(row) {
  const all = folded(row);
  for (const each of all.length <= MOST_OPENED_AT_ONCE ? all : row.children) each.isShown = true;
  for (let above = row; above; above = above.parent) above.isShown = true;
}

function rowItem(row) {
  const label = element("span", "label", row.label);
  label.style.background = row.colour + (row.colour && row.role === "around" ? "55" : "");
  const caption = row.colour ? row.caption : `${row.caption} again`;
  const line = element(
    "div",
    `row ${row.role}`,
    element("small", "", row.link),
    label,
    element("small", "", caption),
  );
  const item = element("li", "", line);
  Object.assign(line, { tabIndex: -1 }).dataset.key = row.key;
  const count = folded(row).length;
  if (count) {
    const opener = element("button", "opener", `+${count}`);
    opener.ariaLabel = `Open ${count} more at ${row.label}`;
    opener.onclick = () => {
      unfold(row);
      const opened = rowItem(row);
      item.replaceWith(opened);
      opened.firstElementChild.focus({ preventScroll: true });
    };
    line.append(opener);
  }
  const children = row.children.filter((child) => child.isShown).map(rowItem);
  if (row.hidden && !count)
    children.push(
      element("li", "remark", `${row.hidden.toLocaleString("en")} more, not on this page`),
    );
  if (children.length) item.append(element("ul", "", ...children));
  return item;
}

// `key` is that of a vertex to open, if any.
function outlineOf(json, key) {
  const rows = readRows(json);
  rows.filter((row) => row.key === key).forEach(unfold);
  return element("ul", "outline", ...rows.filter((row) => !row.parent).map(rowItem));
}
