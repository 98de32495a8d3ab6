// Draws mermaid diagrams. One that can't be drawn stays as its source.

import { element, withScheme } from "./dom.js";
import { mountDiagram } from "./figures.js";

let diagrams = [];
let isDark;
let drawn = 0;
let queue = Promise.resolve();

async function draw(dark, wanted) {
  for (const diagram of wanted) {
    // Colours that an author chose were chosen for dark text on a light page.
    const onWhite = /\bfill\s*:|\brect\s+rgb|\bthemeVariables\b|\btheme["']?\s*:\s*["']?(default|neutral|forest|base)/.test(diagram.source);
    const theme = dark && !onWhite ? "dark" : "default";
    const themeVariables = theme === "dark" ? { edgeLabelBackground: "#2b2f38" } : {};
    mermaid.initialize({ theme, themeVariables, securityLevel: "strict", suppressErrorRendering: true });
    try {
      const { svg } = await mermaid.render(`kg-diagram-${drawn++}`, diagram.source);
      const picture = element("div", { className: "kg-diagram", innerHTML: svg });
      const drawing = picture.querySelector("svg");
      // A screen reader gets the source, unless the author gave the diagram a title.
      if (!drawing.hasAttribute("aria-labelledby")) drawing.setAttribute("aria-label", diagram.source);
      picture.classList.toggle("kg-on-white", onWhite);
      mountDiagram(picture);
      diagram.shown.replaceWith(picture);
      diagram.shown = picture;
    } catch (error) {
      diagram.shown.title = `This diagram could not be drawn: ${error.message}`;
    }
  }
}

/** Draws the diagrams that were added to the page since the last call. */
export function drawDiagrams() {
  diagrams = diagrams.filter(({ shown }) => shown.isConnected);
  const sources = [...document.querySelectorAll("pre.kg-diagram")].filter((pre) => !diagrams.some(({ shown }) => shown === pre));
  const added = sources.map((pre) => ({ source: pre.textContent, shown: pre }));
  diagrams.push(...added);
  if (isDark !== undefined) queue = queue.then(() => draw(isDark, added));
}

function start() {
  mermaid.initialize({ startOnLoad: false });
  withScheme((dark) => {
    isDark = dark;
    queue = queue.then(() => draw(dark, diagrams));
  });
}

drawDiagrams();
const src = new URL("vendor/mermaid.min.js", import.meta.url);
document.head.append(element("script", { src, onload: start }));
