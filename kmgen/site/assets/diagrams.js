// Draws mermaid diagrams. One that can't be drawn stays as its source.

import { element, withScheme } from "./dom.js";
import { mountDiagram } from "./figures.js";

const diagrams = [...document.querySelectorAll("pre.kg-diagram")].map((source) => ({
  source: source.textContent,
  shown: source,
}));
let drawn = 0;
let queue = Promise.resolve();

async function draw(dark) {
  for (const diagram of diagrams) {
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

function start() {
  mermaid.initialize({ startOnLoad: false });
  withScheme((dark) => (queue = queue.then(() => draw(dark))));
}

const src = new URL("vendor/mermaid.min.js", import.meta.url);
document.head.append(element("script", { src, onload: start }));
