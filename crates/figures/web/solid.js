// A scene of src/solid, drawn from any viewpoint. Rust sends its shapes, walls and ticks; only the
// projection and the placing of labels are repeated here, since they change at every turn.

const HALO = 'stroke="#fff" stroke-width="3.5" paint-order="stroke"';

/** The direction to a camera's eye, and its view of points in thousandths of the cube's half side. */
function lens({ azimuth, elevation, centre, size }) {
  const [sin, cos] = [Math.sin(azimuth), Math.cos(azimuth)];
  const [rise, run] = [Math.sin(elevation), Math.cos(elevation)];
  const project = ([x, y, z]) => [
    centre[0] + (size[0] * (y * cos - x * sin)) / 1000,
    centre[1] - (size[1] * (z * run - (x * cos + y * sin) * rise)) / 1000,
  ];
  const stroke = ([points, end]) => (points.length ? line(points.map(project)) + end : "");
  const toPath = (strokes) => strokes.map(stroke).join("");
  return { eye: [cos * run, sin * run, rise], project, toPath };
}

/** Keeps labels clear of each other: `claim` takes the room round a point if it is free. */
function labelRoom() {
  const taken = [];
  return (centre, width, height = LARGEST - 1, regardless = false) => {
    const overlaps = ([[x, y], w, h]) =>
      Math.abs(x - centre[0]) < (w + width) / 2 && Math.abs(y - centre[1]) < (h + height) / 2;
    return (regardless || !taken.some(overlaps)) && taken.push([centre, width, height]);
  };
}

/** Writes an axis's labels beside an edge, on the side away from the centre. */
function drawAxis({ title, ticks }, [[x0, y0], [x1, y1]], centre, claim) {
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (length < 30) return "";
  const normal = [(y0 - y1) / length, (x1 - x0) / length];
  const away = Math.sign(dot(normal, [x0 - centre[0], y0 - centre[1]]));
  const out = (share, by) => [
    x0 + (x1 - x0) * share + normal[0] * away * by,
    y0 + (y1 - y0) * share + normal[1] * away * by,
  ];
  const depth = (width) => Math.abs(normal[0]) * width + Math.abs(normal[1]) * LARGEST;
  const labels = ticks.map(([share, label]) => {
    const place = out(share, 4 + depth(labelWidth(label)) / 2);
    return claim(place, labelWidth(label) + 2) ? text(place, label, "middle", TICK_TEXT) : "";
  });
  const place = out(0.5, 17 + depth(widest(ticks)));
  const slope = Math.abs(x1 - x0) < 1e-6 ? -Infinity : (y1 - y0) / (x1 - x0);
  const turn = `transform="rotate(${(Math.atan(slope) * 180) / Math.PI} ${place})"`;
  return labels.join("") + text(place, title, "middle", turn);
}

/** Writes each label at the first of its places that has room, moved by one of some offsets. */
function drawLabels(labels, offsets, project, claim) {
  const drawLabel = ({ text: content, colour, places }) => {
    const width = labelWidth(content);
    const near = ([x, y]) =>
      offsets.map(([dx, dy, gap]) => [x + dx * (width / 2 + gap), y + dy * (8 + gap)]);
    const place = places.flatMap((at) => near(project(at))).find((at) => claim(at, width + 2));
    const style = `font-size="13" fill="${colour}" ${HALO}`;
    return place ? text(place, content, "middle", style) : "";
  };
  return labels.map(drawLabel).join("");
}

function solidFigure(svg, { camera: home, axes, walls, scene, directions }, steps, words) {
  const groups = ["ground", "result", "top"].map((name) => svg.querySelector(`.rb-${name}`));
  const original = groups.map((group) => group.innerHTML);
  let [camera, now, finished] = [home, steps.length, original[1]];

  function show(position) {
    now = position;
    const { toPath } = lens(camera);
    groups[1].innerHTML = now < steps.length ? moment(scene.layers, steps, now, toPath) : finished;
  }

  function drawTurned() {
    const [{ eye, project, toPath }, claim] = [lens(camera), labelRoom()];
    const paint = (shapes) => shapes.map((it) => path(toPath(it.strokes), it.style)).join("");
    const { shapes, edges } = walls[(eye[0] < 0) + 2 * (eye[1] < 0)];
    const labelled = edges.map(([ends], at) =>
      drawAxis(axes[at], ends.map(project), home.centre, claim),
    );
    for (const [[point], mark] of scene.run.flatMap((shape) => shape.strokes)) {
      const size = mark === "h0" ? 6 : 16;
      if (mark) claim(project(point), size, size, true);
    }
    const beside = [5, 12].flatMap((gap) => directions.map((direction) => [...direction, gap]));
    return [
      paint(shapes) + labelled.join("") + paint(scene.ground),
      paint(scene.run) + drawLabels(scene.run_labels, beside, project, claim),
      drawLabels(scene.ground_labels, [[0, 0, 0]], project, claim),
    ];
  }

  function look(next) {
    camera = next;
    [groups[0].innerHTML, finished, groups[2].innerHTML] = next === home ? original : drawTurned();
    show(now);
  }

  const turn = ({ azimuth, elevation }, right = 0, down = 0) =>
    look({ ...home, azimuth: azimuth - right, elevation: clamp(elevation + down, 0.02, 1.5) });
  let grabbed;
  onDrag(svg, {
    start: () => (grabbed = camera),
    move: ([x0, y0], [x, y]) => turn(grabbed, (x - x0) / 120, (y - y0) / 160),
  });
  onKeys(svg, {
    ArrowLeft: () => turn(camera, -0.12, 0),
    ArrowRight: () => turn(camera, 0.12, 0),
    ArrowUp: () => turn(camera, 0, -0.08),
    ArrowDown: () => turn(camera, 0, 0.08),
    Home: () => look(home),
  });
  svg.classList.add("rb-turns");
  addTools(svg, words, words.turn, { reset: () => look(home) });
  return { show, turn, view: () => (camera === home ? null : camera) };
}
