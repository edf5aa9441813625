// Weight space in three dimensions: the scene of src/weight_space, drawn from any viewpoint.

const WALL = 'fill="#f8f9fa" stroke="#adb5bd"';
const HALO = 'stroke="#fff" stroke-width="3.5" paint-order="stroke"';
const AROUND = [
  [0.8, -0.8],
  [-0.8, -0.8],
  [0.8, 0.8],
  [-0.8, 0.8],
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
];

/** The direction to the eye and the projection of a camera. */
function lens({ azimuth, elevation, centre, size }) {
  const [sin, cos] = [Math.sin(azimuth), Math.cos(azimuth)];
  const [rise, run] = [Math.sin(elevation), Math.cos(elevation)];
  return {
    centre,
    eye: [cos * run, sin * run, rise],
    project: ([x, y, z]) => [
      centre[0] + size[0] * (y * cos - x * sin),
      centre[1] - size[1] * (z * run - (x * cos + y * sin) * rise),
    ],
  };
}

/** Keeps labels clear of each other: `claim` takes the room round a point if it is free. */
function labelRoom() {
  const taken = [];
  return (centre, width, height = 13, regardless = false) => {
    const overlaps = ([[x, y], w, h]) =>
      Math.abs(x - centre[0]) < (w + width) / 2 && Math.abs(y - centre[1]) < (h + height) / 2;
    return (regardless || !taken.some(overlaps)) && taken.push([centre, width, height]);
  };
}

function drawWalls({ eye, project }, axes) {
  let [walls, grid] = ["", ""];
  for (const wall of [0, 1, 2]) {
    const [first, second] = [(wall + 1) % 3, (wall + 2) % 3];
    const far = eye[wall] < 0 ? 1 : -1;
    const onWall = ([s, t]) => project(Object.assign([far, far, far], { [first]: s, [second]: t }));
    const ticks = (axis) => axes[axis].ticks.map(([share]) => 2 * share - 1);
    walls += `${line(
      [
        [-1, -1],
        [1, -1],
        [1, 1],
        [-1, 1],
      ].map(onWall),
    )}z`;
    for (const s of ticks(first))
      grid += line(
        [
          [s, -1],
          [s, 1],
        ].map(onWall),
      );
    for (const t of ticks(second))
      grid += line(
        [
          [-1, t],
          [1, t],
        ].map(onWall),
      );
  }
  return path(walls, WALL) + path(grid, GRID);
}

function drawAxes(svg, { eye, project, centre }, axes, claim) {
  const [nearX, nearY] = eye.map((value) => (value < 0 ? -1 : 1));
  const edges = [
    [0, nearY, -1],
    [nearX, 0, -1],
    [nearY, -nearX, 0],
  ];
  const drawAxis = ({ title, ticks }, index) => {
    const along = (share) => project(edges[index].with(index, 2 * share - 1));
    const [[x0, y0], [x1, y1], middle] = [0, 1, 0.5].map(along);
    const length = Math.hypot(x1 - x0, y1 - y0);
    if (length < 30) return "";
    const normal = [(y0 - y1) / length, (x1 - x0) / length];
    const away = Math.sign(dot(normal, [middle[0] - centre[0], middle[1] - centre[1]]));
    const out = (point, by) => point.map((value, axis) => value + normal[axis] * away * by);
    const depth = (label) =>
      Math.abs(normal[0]) * labelWidth(svg, label) + Math.abs(normal[1]) * SMALL;
    const labels = ticks.map(([share, label]) => {
      const place = out(along(share), 6 + depth(label) / 2);
      return claim(place, labelWidth(svg, label) + 2)
        ? text(place, label, "middle", TICK_TEXT)
        : "";
    });
    const place = out(middle, 19 + Math.max(0, ...ticks.map(([, label]) => depth(label))));
    const degrees =
      Math.abs(x1 - x0) < 1e-6 ? -90 : (Math.atan((y1 - y0) / (x1 - x0)) * 180) / Math.PI;
    return (
      labels.join("") + text(place, title, "middle", `transform="rotate(${degrees} ${place})"`)
    );
  };
  return axes.map(drawAxis).join("");
}

/** Labels at some gaps from their places; a gap of 0 puts one on its place. */
function drawLabels(svg, labels, gaps, project, claim) {
  const drawLabel = ({ text: content, colour, places }) => {
    const width = labelWidth(svg, content);
    const around = ([x, y], gap) =>
      gap ? AROUND.map(([dx, dy]) => [x + dx * (width / 2 + gap), y + dy * (6.5 + gap)]) : [[x, y]];
    const near = (point) => gaps.flatMap((gap) => around(point, gap));
    const place = places
      .map(project)
      .flatMap(near)
      .find((centre) => claim(centre, width + 2));
    const style = `font-size="${SMALL}" fill="${colour}" ${HALO}`;
    return place ? text(place, content, "middle", style) : "";
  };
  return labels.map(drawLabel).join("");
}

/** Translucent pieces from far to near, by the side of each plane that they lie on. */
function farToNear({ pieces, normals }, eye) {
  const towards = normals.map((normal) => (dot(normal, eye) < 0 ? -1 : 1));
  const order = (a, b) =>
    towards.map((side, at) => side * ((a.sides?.[at] ?? 0) - (b.sides?.[at] ?? 0))).find(Boolean) ??
    0;
  return pieces.toSorted(order);
}

function solidFigure(svg, { camera: home, axes, scene }, steps, words) {
  const groups = ["ground", "result", "top"].map((name) => svg.querySelector(`.rb-${name}`));
  const original = groups.map((group) => group.innerHTML);
  let [camera, now, finished] = [home, steps.length, original[1]];

  // The scene's points come in thousandths of the cube's half side.
  const scenePlacer = (view) => (point) => view.project(point.map((value) => value / 1000));
  const strokesOf = (place) => (strokes) =>
    strokes.map(([points, end]) => (points.length ? line(points.map(place)) + end : "")).join("");

  function show(position) {
    now = position;
    const toPath = strokesOf(scenePlacer(lens(camera)));
    groups[1].innerHTML = now < steps.length ? moment(scene.layers, steps, now, toPath) : finished;
  }

  function drawTurned() {
    const [view, claim] = [lens(camera), labelRoom()];
    const place = scenePlacer(view);
    const paint = (shapes) =>
      shapes
        .map(({ style, strokes }) => path(strokesOf(place)(strokes), scene.styles[style]))
        .join("");
    const box = drawWalls(view, axes) + drawAxes(svg, view, axes, claim);
    for (const [[point], mark] of scene.run.flatMap((shape) => shape.strokes)) {
      const size = mark === "h0" ? 6 : 16;
      if (mark) claim(place(point), size, size, true);
    }
    return [
      box + paint(farToNear(scene, view.eye)) + paint(scene.edges),
      paint(scene.run) + drawLabels(svg, scene.run_labels, [7, 13], place, claim),
      drawLabels(svg, scene.edge_labels, [0], place, claim),
    ];
  }

  function look(angles) {
    camera = angles
      ? { ...home, azimuth: angles[0], elevation: clamp(angles[1], 0.02, 1.5) }
      : home;
    [groups[0].innerHTML, finished, groups[2].innerHTML] = angles ? drawTurned() : original;
    show(now);
  }

  const turn = (from, right, down) => look([from.azimuth - right, from.elevation + down]);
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
    Home: () => look(null),
  });
  svg.classList.add("rb-turns");
  addTools(
    svg,
    words.turn,
    button(words.reset, () => look(null)),
  );
  return {
    show,
    view: () => (camera === home ? null : [camera.azimuth, camera.elevation]),
    restore: look,
  };
}
