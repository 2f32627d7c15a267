// What each key does to a mark. An edit returns the fields to change. It takes the mark, the view of
// its answer, and the view that was on screen: a number means what it meant when it was typed.

const scored = (score, view) => ({ score, out_of: view.points, by_rubric: false, items: [] });
const ticked = (items) => ({ score: null, by_rubric: true, items });

export const isOverride = (view) => !view.written && !view.held;
export const inRubric = (ids, view) => ids.filter((id) => view.rubric.some((item) => item.id === id));

/** A number by the view's points, or the text that was typed, or null. */
export function scoreOf(mark, view) {
  if (!mark.by_rubric) {
    const scaled = (`${mark.score}`.replace(",", ".") * view.points) / mark.out_of;
    return mark.score && mark.out_of !== view.points && Number.isFinite(scaled) ? scaled : mark.score;
  }
  const items = view.rubric.filter((item) => mark.items.includes(item.id));
  return Math.min(Math.max(items.reduce((sum, item) => sum + item.points, 0), 0), view.points);
}

export const nothing = () => ({});
export const typedScore = (text) => (mark, view, seen) => scored(text, seen);

export const toggledItem = (id) => ({ items }, view) => {
  if (id === undefined) return {};
  const now = items.includes(id) ? items.filter((other) => other !== id) : [...items, id];
  // Undoing the only tick leaves the answer unmarked. A zero has to be meant.
  return now.length ? ticked(now) : scored(null, view);
};

export const digit = (value) => (mark, view, seen) => {
  if (isOverride(view)) return {};
  if (!seen.rubric.length) return value <= seen.points ? scored(value, seen) : {};
  return value ? toggledItem(seen.rubric[value - 1]?.id)(mark, view) : ticked([]);
};

export function fullMarks(mark, view) {
  const gains = view.rubric.filter((item) => item.points > 0);
  const enough = gains.reduce((sum, item) => sum + item.points, 1e-6) >= view.points;
  return gains.length && enough ? ticked(gains.map((item) => item.id)) : scored(view.points, view);
}

export function cleared(mark, view) {
  return isOverride(view) ? { ...scored(null, view), comment: "", reopened: false } : scored(null, view);
}

export function accepted(mark, view) {
  if (view.automatic === null) return {};
  return isOverride(view) ? cleared(mark, view) : scored(view.automatic, view);
}

export function earlierMark(mark, view) {
  if (!view.earlier) return {};
  const { score, share, by_rubric, items, comment } = view.earlier;
  const intact = by_rubric && inRubric(items, view).length === items.length;
  const typed = scored(share === null && view.points ? null : score, view); // no share, no scale to go by
  return { ...(intact ? ticked(items) : typed), comment, reopened: false };
}

export function matchingLines(filter, view) {
  return view.comments.filter((line) => line.toLowerCase().includes(filter.toLowerCase()));
}

/** Adds a line to the comment, or takes it out if it is there. Paragraphs stay as they are. */
export const toggledLine = (line) => ({ comment }) => {
  if (!line) return {};
  const lines = comment ? comment.split("\n") : [];
  const others = lines.filter((other) => other.trim() !== line);
  if (others.length === lines.length) return { comment: [...lines, line].join("\n") };
  return { comment: others.join("\n").replace(/^\n+|\n+$/g, "") };
};

export const firstMatch = (filter) => (mark, view) => toggledLine(matchingLines(filter, view)[0])(mark);
