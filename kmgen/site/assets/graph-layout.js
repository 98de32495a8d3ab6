// Places the graph's nodes: fCoSE lays out each connected part, and the parts are packed in rows.

export const CELL = { w: 150, h: 84 };

/** `aspect` is the width of the stage over its height. */
export function layOut(cy, aspect) {
  const parts = cy.elements().components().sort((a, b) => b.length - a.length);
  const boxes = parts.map((part) => {
    if (part.nodes().length > 1) withSeededRandom(() => part.layout(options(part)).run());
    return shape(part.nodes(), parts.length > 1 && part.nodes().length < 12 ? Infinity : aspect);
  });
  const area = boxes.reduce((sum, { w, h }) => sum + w * h, 0);
  const widest = Math.max(...boxes.map(({ w }) => w));
  const packings = [0.8, 0.9, 1, 1.1, 1.2, 1.35].map((k) => pack(boxes, Math.max(widest, k * Math.sqrt(area * aspect))));
  const best = packings.reduce((a, b) => (Math.max(b.w / aspect, b.h) < Math.max(a.w / aspect, a.h) ? b : a));
  // Stretch it to the shape of the stage, within reason.
  const slack = Math.min(Math.max((aspect * best.h) / best.w, 0.6), 1.6);
  const [across, down] = [Math.max(slack, 1), Math.max(1 / slack, 1)];
  cy.batch(() => {
    for (const [index, { nodes, points }] of boxes.entries()) {
      const corner = best.corners[index];
      nodes.positions((_, at) => ({ x: across * (corner.x + points[at].x), y: down * (corner.y + points[at].y) }));
    }
  });
}

function options(part) {
  const isDense = part.edges().length > 2 * part.nodes().length;
  return {
    name: "fcose",
    animate: false,
    fit: false,
    tile: false,
    numIter: 600,
    nodeRepulsion: isDense ? 60000 : 9000,
    idealEdgeLength: (edge) => (isDense && edge.data("type") === "mentions" ? 130 : 65),
    edgeElasticity: (edge) => (isDense && edge.data("type") === "mentions" ? 0.08 : 0.45),
  };
}

/** The layout has no seed of its own, and an address must always give the same picture. */
function withSeededRandom(run) {
  const { random } = Math;
  let seed = 1;
  Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  try {
    run();
  } finally {
    Math.random = random;
  }
}

/** Turns a part so that its long side lies as the stage's does, and widens it for the captions. */
function shape(nodes, aspect) {
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const middle = { x: mean(nodes.map((n) => n.position("x"))), y: mean(nodes.map((n) => n.position("y"))) };
  const given = nodes.map((n) => ({ x: n.position("x") - middle.x, y: n.position("y") - middle.y }));
  const axis = Math.atan2(2 * mean(given.map((p) => p.x * p.y)), mean(given.map((p) => p.x ** 2 - p.y ** 2))) / 2;
  const angle = aspect < 1 ? axis + Math.PI / 2 : axis;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const points = given.map(({ x, y }) => ({ x: (x * cos + y * sin) * (aspect < 1 ? 1 : 1.5), y: (y * cos - x * sin) * 0.85 }));
  const box = { nodes, points };
  for (const [along, side] of [["x", "w"], ["y", "h"]]) {
    const values = points.map((point) => point[along]);
    const low = Math.min(...values);
    const length = Math.max(...values) - low;
    // A large part is dense in the middle. Moving each node towards its rank evens that out.
    const evenness = points.length > 60 ? 0.6 : 0;
    for (const [rank, point] of points.toSorted((a, b) => a[along] - b[along]).entries()) {
      point[along] = (1 - evenness) * (point[along] - low) + (evenness * length * rank) / points.length;
    }
    box[side] = length + CELL[side];
  }
  return box;
}

/** Puts each box in the highest place, then the leftmost, where it fits within `width`. */
function pack(boxes, width) {
  const columns = Array(Math.ceil(width / CELL.w)).fill(0);
  const corners = boxes.map(({ w, h }) => {
    const span = Math.min(Math.ceil(w / CELL.w - 0.15), columns.length);
    const tops = columns.slice(span - 1).map((_, start) => Math.max(...columns.slice(start, start + span)));
    const y = Math.min(...tops);
    const start = tops.indexOf(y);
    columns.fill(y + h, start, start + span);
    return { x: start * CELL.w + (span * CELL.w - w) / 2, y };
  });
  return { corners, w: columns.length * CELL.w, h: Math.max(...columns) };
}
