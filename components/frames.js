// What a figure is at one of its frames, and what it takes to get there from another.

const isObject = (value) => value?.constructor === Object;
const differ = (a, b) => JSON.stringify(a) !== JSON.stringify(b);
const sizeOf = (trace) => trace.z?.length ?? Math.min((trace.x ?? trace.y ?? []).length, (trace.y ?? trace.x ?? []).length);

// Nested objects are copied, since Plotly writes into those that it is given.
function merged(base, changes = {}) {
  const result = { ...base };
  for (const [key, value] of Object.entries(changes))
    result[key] = isObject(value) ? merged(isObject(base?.[key]) ? base[key] : {}, value) : value;
  return result;
}

// A frame changes some traces and the layout. `meta.first` shows only the first so many points of a trace.
function atFrame(figure, frame) {
  const data = figure.data.map((trace) => merged({}, trace));
  frame?.data?.forEach((changes, n) => {
    const index = frame.traces?.[n] ?? n;
    const trace = (data[index] = merged(data[index], changes));
    if (changes.meta?.first !== undefined)
      for (const axis of ["x", "y", "z"]) trace[axis] &&= trace[axis].slice(0, changes.meta.first);
  });
  return { data, layout: structuredClone(merged(figure.layout, frame?.layout)) };
}

// Plotly.animate cannot take a trace away, recolour a bar or move an axis.
function canAnimate(was, now, layout) {
  const isFixed = (letter) =>
    layout[`${letter}axis${(now[`${letter}axis`] ?? "").slice(1)}`]?.range || !differ(was[letter], now[letter]);
  const isRedrawn = now.type === "scatter" || (now.type === "bar" && !differ(was.marker, now.marker));
  return isRedrawn && !sizeOf(was) === !sizeOf(now) && was.visible === now.visible && isFixed("x") && isFixed("y");
}

// And it clears any panel's layer in which it is given no trace, so each is given its smallest.
function withEveryLayer(changed, data) {
  const layers = new Map();
  const bySize = [...data.keys()].sort((a, b) => sizeOf(data[a]) - sizeOf(data[b]));
  for (const n of [...changed, ...bySize].filter((n) => sizeOf(data[n]))) {
    const layer = [data[n].type, data[n].xaxis, data[n].yaxis].join();
    if (!layers.has(layer)) layers.set(layer, n);
  }
  return [...new Set([...changed, ...layers.values()])];
}
