// A ring that the keyboard moves over a chart. It sends mouse events, so it can do whatever the mouse can.

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function steerByKeys(pointer) {
  let place = [50, 50]; // percentages of the chart
  let isHeld = false;

  const send = (type) => {
    const box = pointer.getBoundingClientRect();
    const [clientX, clientY] = [box.x + box.width / 2, box.y + box.height / 2];
    const event = new MouseEvent(type, { clientX, clientY, buttons: Number(isHeld), bubbles: true, cancelable: true, view: window });
    document.elementFromPoint(clientX, clientY)?.dispatchEvent(event);
  };
  const hold = (wanted) => {
    if (wanted === isHeld) return;
    isHeld = pointer.classList.toggle("held", wanted);
    send(isHeld ? "mousedown" : "mouseup");
  };

  pointer.onblur = () => hold(false);
  pointer.onkeydown = (event) => {
    if (MOVES[event.key]) {
      place = place.map((at, n) => Math.min(Math.max(at + MOVES[event.key][n] * (event.shiftKey ? 5 : 1), 1), 99));
      [pointer.style.left, pointer.style.top] = place.map((at) => `${at}%`);
      send("mousemove");
    } else if (event.key === " ") hold(!isHeld);
    else if (event.key === "Enter") send("mousemove"), hold(true), hold(false);
    else return;
    event.preventDefault();
  };
}
