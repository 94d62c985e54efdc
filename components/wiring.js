// Tells the page when a clicker or an arrow key is pressed, and when the presenter has moved on.
// Scrolls to the top when another step of a lesson opens.

const TURNS = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 };
const USES_ARROWS = "input, textarea, select, canvas, [role=application], [role=slider], [role=radio], [role=tab], [role=menu], [role=menuitem]";
const SILENCE_TIMEOUT_MS = 40_000; // the server sends a heartbeat every 15 seconds
const RECONNECT_DELAY_MS = 2000;
const wiring = (window.lecternWiring ??= { address: null, source: null, version: 0 });

// EventSource reconnects by itself, except after a proxy's error response or on a connection that has gone silent.
function connect() {
  const reconnectAfter = (delay) => (clearTimeout(wiring.timer), (wiring.timer = setTimeout(connect, delay)));
  clearTimeout(wiring.timer);
  wiring.source?.close();
  wiring.source = wiring.address && new EventSource(wiring.address);
  if (!wiring.source) return;
  reconnectAfter(SILENCE_TIMEOUT_MS);
  wiring.source.onerror = ({ target }) => target.readyState === EventSource.CLOSED && reconnectAfter(RECONNECT_DELAY_MS);
  wiring.source.onmessage = ({ data }) => {
    reconnectAfter(SILENCE_TIMEOUT_MS);
    wiring.version = Number(data);
    wiring.moved();
  };
}

export default function ({ data, setTriggerValue }) {
  wiring.moved = () => data.events && wiring.version > data.seen && setTriggerValue("moved", wiring.version);
  if (wiring.address !== data.events) {
    wiring.address = data.events;
    wiring.version = 0;
    connect();
  }
  if (wiring.step !== data.step) {
    wiring.step = data.step;
    for (const pane of document.querySelectorAll("[data-testid=stSidebarContent], [data-testid=stMain]")) pane.scrollTop = 0;
  }
  // A message that came while one page gave way to the next had nobody to hear it.
  const again = setTimeout(wiring.moved, 300);

  wiring.keys?.abort();
  const keys = (wiring.keys = new AbortController());
  const turn = (event) => {
    const isTaken = event.key.startsWith("Arrow") && event.target.closest?.(USES_ARROWS);
    if (!TURNS[event.key] || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    setTriggerValue("turn", TURNS[event.key]);
  };
  if (data.turns) addEventListener("keydown", turn, { signal: keys.signal, capture: true });
  return () => (keys.abort(), clearTimeout(again));
}
