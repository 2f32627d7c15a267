// Making a page's elements. Text that is given here stays text.
export function make(tag, values, ...children) {
  const element = Object.assign(document.createElement(tag), values);
  element.append(...children);
  return element;
}

export const button = (label, onclick) => make("button", { onclick }, label);
