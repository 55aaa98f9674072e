// Ignores the second half of a double tap, on every control, and across a page load. A second tap
// counts at once if it is elsewhere, on a neighbour that was there already, or on [data-repeats].
// It is no module, since a module would run too late for a tap that lands as the page shows.
(() => {
  const DOUBLE_TAP_MS = 450;
  const SAME_SPOT_PX = 30;
  const controlOf = (element) => element?.closest("label, button, a, summary, input, select, textarea, dialog");
  const controlAt = (x, y) => controlOf(document.elementFromPoint(x, y));
  const AROUND = [-SAME_SPOT_PX, 0, SAME_SPOT_PX];
  let unstored, lastControl, neighbours = [], touchedAt = null, pressed = null, ignoring = false;

  // When the finger touched the glass, however long a busy page took to hear of it.
  const timeOf = (event) => Date.now() - (performance.now() - event.timeStamp);

  function lastTap() {
    try {
      return unstored ?? JSON.parse(sessionStorage.lastTap);
    } catch {
      return null;
    }
  }

  // With storage off or full, it lasts as long as the page.
  function noteTap(tap) {
    try {
      sessionStorage.lastTap = JSON.stringify(tap);
    } catch {
      unstored = tap;
    }
  }

  function isSecondHalf(event, control) {
    const last = lastTap();
    if (!last || Math.abs((touchedAt ?? timeOf(event)) - last.time) > DOUBLE_TAP_MS) return false;
    if (Math.hypot(event.clientX - last.x, event.clientY - last.y) > SAME_SPOT_PX) return false;
    if (control === lastControl) return !control.matches("[data-repeats], input:read-write, textarea");
    return !neighbours.includes(control) || controlAt(last.x, last.y) !== lastControl;
  }

  // A finger's mousedown comes as it lifts, and names what will be clicked. On a page that is
  // loading, that may not have been there when it landed.
  function onPress(event) {
    const control = controlOf(event.target);
    ignoring = !!control && isSecondHalf(event, control);
    pressed = control && !ignoring ? { control, x: event.clientX, y: event.clientY } : null;
    touchedAt = null;
  }

  function onClick(event) {
    if (!pressed) return;
    noteTap({ x: pressed.x, y: pressed.y, time: timeOf(event) });
    neighbours = AROUND.flatMap((dx) => AROUND.map((dy) => controlAt(pressed.x + dx, pressed.y + dy)));
    [lastControl, pressed] = [pressed.control, null];
  }

  // A click from a key, a screen reader or a script has no count, and is never a double tap.
  function swallow(event) {
    if (!ignoring || !event.detail) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  addEventListener("pointerdown", (event) => (touchedAt = timeOf(event)), true);
  addEventListener("mousedown", onPress, true);
  addEventListener("mousedown", swallow, true);
  addEventListener("click", swallow, true);
  addEventListener("click", onClick, true);
})();
