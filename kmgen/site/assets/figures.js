// Opens a diagram or an image over the page, where it can be zoomed.

import { element } from "./dom.js";

const SMALL = 200;

/** Shows `picture` at its own width, and puts it back when the reader closes the view. */
function enlarge(picture, width, backing) {
  const mark = element("span");
  mark.style.cssText = `display:inline-block;height:${picture.getBoundingClientRect().height}px`;
  picture.replaceWith(mark);
  const sheet = element("div", { className: `kg-viewer__sheet ${backing}` }, picture);
  const pane = element("div", { className: "kg-viewer__pane", tabIndex: 0, role: "group", ariaLabel: "Picture" }, sheet);
  const resize = (wanted) => {
    const [old, x, y] = [sheet.offsetWidth, pane.clientWidth / 2, pane.clientHeight / 2];
    const [left, top] = [pane.scrollLeft + x, pane.scrollTop + y];
    sheet.style.width = `${Math.min(Math.max(wanted, SMALL), 8 * width)}px`;
    pane.scrollTo((left * sheet.offsetWidth) / old - x, (top * sheet.offsetWidth) / old - y);
  };
  const button = (text, ariaLabel, onclick) => element("button", { type: "button", ariaLabel, onclick }, text);
  const controls = element("div", { className: "kg-zoom" },
    button("+", "Zoom in", () => resize(sheet.offsetWidth * 1.5)),
    button("−", "Zoom out", () => resize(sheet.offsetWidth / 1.5)),
    button("Fit", null, () => resize(Math.min(pane.clientWidth, (pane.clientHeight * sheet.offsetWidth) / sheet.offsetHeight))),
    button("Close", null, () => viewer.close()),
  );
  const viewer = element("dialog", { className: "kg-viewer", ariaLabel: "Enlarged picture" }, controls, pane);
  const opener = mark.parentNode.querySelector(":scope > button") ?? mark.parentNode;
  viewer.onclose = () => {
    mark.replaceWith(picture);
    viewer.remove();
    opener.focus();
  };
  document.body.append(viewer);
  viewer.showModal();
  // A large screen starts with the whole width in sight, a phone at a size that can be read.
  sheet.style.width = `${Math.min(width, Math.max(pane.clientWidth, 0.75 * Math.min(width, 1600)))}px`;
}

export function mountDiagram(figure) {
  const drawing = figure.querySelector("svg");
  const open = () => enlarge(drawing, drawing.viewBox.baseVal.width || 800, figure.classList.contains("kg-on-white") ? "kg-on-white" : "");
  figure.append(element("button", { type: "button", className: "kg-reset", ariaLabel: "Enlarge the diagram" }, "Enlarge"));
  figure.onclick = ({ target }) => target.closest("a") || open();
}

export function mountImage(image) {
  if (!image.complete) return image.addEventListener("load", () => mountImage(image), { once: true });
  // An image that its author made for one colour scheme needs no backing.
  const isThemed = image.closest("picture") || /#.*(dark|light)/.test(image.src);
  if (!image.naturalWidth) return;
  const backing = isThemed ? "" : isLightOnClear(image) ? "kg-on-black" : "kg-on-white";
  if (backing) image.classList.add(backing);
  if (image.closest("a, picture") || Math.max(image.naturalWidth, image.width) < SMALL) return;
  const button = element("button", { type: "button", className: "kg-enlarge", ariaLabel: `Enlarge ${image.alt || "the image"}` });
  // An SVG without a size of its own reports a small one.
  button.onclick = () => enlarge(image, Math.max(image.naturalWidth, /\.svg\b/i.test(image.src) ? 900 : 0), backing);
  if (!image.hasAttribute("alt")) image.alt = "";
  image.replaceWith(button);
  button.append(image);
}

/** Whether an image is mostly transparent, with nothing dark drawn on it. */
function isLightOnClear(image) {
  // The pixels of another site's image can't be read.
  if (new URL(image.src).origin !== location.origin) return false;
  const context = new OffscreenCanvas(128, 128).getContext("2d");
  context.drawImage(image, 0, 0, 128, 128);
  let [drawn, dark, pixels] = [0, 0, []];
  try {
    pixels = context.getImageData(0, 0, 128, 128).data;
  } catch {
    return false; // Some browsers also refuse an SVG that holds HTML.
  }
  for (let at = 0; at < pixels.length; at += 4) {
    if (pixels[at + 3] < 16) continue;
    drawn++;
    dark += pixels[at] + pixels[at + 1] + pixels[at + 2] < 3 * 170;
  }
  return drawn < (128 * 128) / 3 && dark < drawn / 50;
}
