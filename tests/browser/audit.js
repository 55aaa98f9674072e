// Measures a page as Chromium drew it. Each check gives a list of faults, in words.
window.audit = (() => {
  const SLACK = 1.5;
  const root = document.documentElement;
  const css = (element) => getComputedStyle(element);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const named = (element) =>
    `<${element.localName} class="${element.getAttribute("class") ?? ""}"> ${element.textContent.trim().replace(/\s+/g, " ").slice(0, 30)}`;

  function* outwards(element) {
    for (; element && element !== root; element = element.parentElement) yield element;
  }

  const seen = (element) =>
    element.checkVisibility() && ![...outwards(element)].some((one) => css(one).clipPath !== "none");

  function texts() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const found = [];
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.data.trim() && !node.parentElement.closest("textarea") && seen(node.parentElement)) found.push(node);
    }
    return found;
  }

  function boxes(node, from = 0, to = node.length) {
    const range = new Range();
    range.setStart(node, from);
    range.setEnd(node, to);
    return [...range.getClientRects()].filter((box) => box.width > 0);
  }

  // A line's box is taller than its letters.
  const letters = ({ left, right, top, bottom, height }) =>
    ({ left, right, top: top + height / 4, bottom: bottom - height / 4 });
  const sideways = ({ left, right, top, bottom, width }) =>
    ({ top, bottom, left: left + width / 4, right: right - width / 4 });
  const within = (inner, outer) =>
    inner.left > outer.left - SLACK && inner.right < outer.right + SLACK &&
    inner.top > outer.top - SLACK && inner.bottom < outer.bottom + SLACK;
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;

  // The nearest thing that frames, clips or scrolls a text.
  function frameOf(element) {
    return [...outwards(element)].find((one) => {
      const style = css(one);
      const drawn = style.backgroundColor !== "rgba(0, 0, 0, 0)" || parseFloat(style.borderLeftWidth) > 0;
      return style.display !== "inline" && (drawn || style.overflowX !== "visible");
    });
  }

  // What floats over the page, or is turned, is compared only with itself.
  const layerOf = (element) =>
    [...outwards(element)].find((one) => {
      const style = css(one);
      return /sticky|fixed|absolute/.test(style.position) || style.rotate !== "none" || style.overflowY === "auto";
    });

  function cutOff() {
    const faults = [];
    if (root.scrollWidth > root.clientWidth) faults.push(`the page is ${root.scrollWidth} px wide`);
    for (const element of all("body *:not(input, textarea, [role=region])")) {
      if (element.scrollWidth > element.clientWidth + SLACK && css(element).overflowX === "auto" && seen(element)) {
        faults.push(`scrolls sideways: ${named(element)}`);
      }
    }
    const layers = new Map();
    for (const node of texts().filter((one) => css(one.parentElement).textOverflow !== "ellipsis")) {
      const element = node.parentElement;
      const [frame, layer] = [frameOf(element), layerOf(element)];
      const edge = frame.getBoundingClientRect();
      const onItsSide = layer && /90deg/.test(css(layer).rotate);
      if (!layers.has(layer)) layers.set(layer, []);
      for (const box of boxes(node).map(onItsSide ? sideways : letters)) {
        if (css(frame).overflowY !== "auto" && !within(box, edge)) faults.push(`spills: ${named(element)}`);
        const under = layers.get(layer).find((other) => other.node !== node && meet(box, other));
        if (under) faults.push(`overlaps “${under.node.data.trim()}”: ${named(element)}`);
        layers.get(layer).push({ ...box, node });
      }
      for (const { index, 0: number } of node.data.matchAll(/(?<![\w/:.])[−+]?\d[\d,.]*\d\b/g)) {
        const broken = boxes(node, index, index + number.length).length > 1;
        if (broken && !/\//.test(node.data)) faults.push(`breaks a number: ${named(element)}`);
      }
    }
    for (const element of all(".pad, .keep-in-view, .sheet thead th")) {
      const { height, width } = element.getBoundingClientRect();
      const room = width > innerWidth / 2 || element.matches("th") ? 0.75 : 1;
      if (css(element).position === "sticky" && height > innerHeight * room) {
        faults.push(`covers the window: ${named(element)}`);
      }
    }
    return [...new Set(faults)];
  }

  // A name or an address may break anywhere. Our own words may not, nor may two sentences touch.
  function garbled() {
    const faults = (document.body.innerText.match(/\S*[\p{Ll}\p{Lo}\d)”][.!?,:][\p{Lu}\p{Lo}]\S*/gu) ?? []).map((run) => `runs together: ${run}`);
    for (const node of texts().filter((one) => !one.parentElement.closest("bdi, [dir=auto], body [dir=ltr], .name, thead th > span"))) {
      for (const { index, 0: word } of node.data.matchAll(/\p{L}{2,}/gu)) {
        if (boxes(node, index, index + word.length).length > 1) faults.push(`breaks “${word}”: ${named(node.parentElement)}`);
      }
    }
    return faults;
  }

  // Signs, sums, cards and keys run left to right in every language.
  function outOfOrder() {
    const faults = [];
    const backwards = (row) =>
      row.some((box, n) => n && meet(letters(box), { ...letters(row[n - 1]), left: -1e6, right: 1e6 }) && box.left < row[n - 1].left);
    for (const node of texts().filter((one) => !one.parentElement.closest(".turned"))) {
      for (const { index, 0: run } of node.data.matchAll(/[−+][₪€$]?\d+|\d+( ?[−+=] ?−?\d+)+/g)) {
        const row = [...run].flatMap((sign, n) => (sign === " " ? [] : boxes(node, index + n, index + n + 1)));
        if (backwards(row)) faults.push(`${run} is turned round: ${named(node.parentElement)}`);
      }
    }
    for (const group of all(".cards, p.laid, .faces, .picked, .pack > div, .keys").filter(seen)) {
      const row = [...group.querySelectorAll(".card, [data-key]")].map((one) => one.getBoundingClientRect());
      if (backwards(row)) faults.push(`turned round: ${named(group)}`);
    }
    for (const field of all(".typed")) if (css(field).direction !== "ltr") faults.push(`${field.id} types backwards`);
    return faults;
  }

  // Outside an isolate, the other script is a name that would drag its neighbours along, or
  // English that was never translated.
  function foreign(allowed) {
    const other = root.dir === "rtl" ? /[A-Za-z]{2,}/g : /[א-ת]+/g;
    const isolated = (element) => element.closest("bdi, option, body [lang], [dir=auto], .card, time");
    return texts().flatMap((node) => {
      const words = node.data.replace(/[\u2066-\u2068].*?\u2069/g, "").match(other) ?? [];
      const stray = words.filter((word) => !allowed.includes(word));
      return stray.length && !isolated(node.parentElement) ? [`${stray}: ${named(node.parentElement)}`] : [];
    });
  }

  // Every block of a right-to-left page stands where a mirror would put it.
  function unmirrored() {
    const keepsItsSide = (one) => one.matches("[dir], bdi, svg") || css(one).display.startsWith("inline");
    const blocks = all("body *").filter(
      (one) => seen(one) && !css(one).display.startsWith("inline") && ![...outwards(one.parentElement)].some(keepsItsSide),
    );
    const place = () => blocks.map((one) => one.getBoundingClientRect());
    const here = place();
    root.dir = "ltr";
    const there = place();
    root.dir = "rtl";
    const moved = (n) => here[n].width && Math.abs(here[n].left + there[n].right - root.clientWidth) > 2 * SLACK;
    return blocks.filter((_one, n) => moved(n)).map((one) => `not mirrored: ${named(one)}`);
  }

  const moving = () =>
    all("body *")
      .filter((one) => css(one).animationName !== "none" || parseFloat(css(one).transitionDuration) > 0)
      .map((one) => `moves: ${named(one)}`);

  const colours = (value) => (value.match(/rgba?\([^)]*\)/g) ?? []).map((one) => one.match(/[\d.]+/g).map(Number));
  const opaque = ([, , , alpha = 1]) => alpha === 1;

  function contrast(...pair) {
    const linear = (value) => (value <= 10.31 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
    const light = pair.map(([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05);
    return Math.max(...light) / Math.min(...light);
  }

  // Every colour that may lie behind an element: all the stops, where that is a gradient.
  function grounds(element) {
    for (const one of outwards(element)) {
      const found = colours(css(one).backgroundImage + css(one).backgroundColor).filter(opaque);
      if (found.length) return found;
    }
  }

  // axe passes no verdict on text over a gradient, in a chart or beside a pseudo-element.
  function faint() {
    const faults = [];
    function judge(element, colour, behind, least) {
      const worst = Math.min(...grounds(behind).map((ground) => contrast(colours(colour)[0], ground)));
      if (worst < least) faults.push(`${worst.toFixed(2)} to 1: ${named(element)}`);
    }
    for (const element of new Set(texts().map((node) => node.parentElement))) {
      if (!element.closest(":disabled")) judge(element, css(element)[element.closest("svg") ? "fill" : "color"], element, 4.5);
    }
    for (const field of all("input:not(.chip *), select, textarea").filter(seen)) {
      judge(field, css(field).borderTopColor, field.parentElement, 3);
    }
    return faults;
  }

  // A link in a sentence is the one target that may be smaller than a fingertip.
  function fiddly() {
    const targets = all("a, button, summary, select, input, textarea").filter((one) => seen(one) && css(one).display !== "inline");
    return targets.flatMap((one) => {
      const { width, height } = (one.closest("label") ?? one).getBoundingClientRect();
      const zooms = one.matches("input:not([type=radio], [type=checkbox]), select, textarea") && parseFloat(css(one).fontSize) < 16;
      return Math.min(width, height) < 44 - SLACK || zooms ? [`${width} by ${height} px: ${named(one)}`] : [];
    });
  }

  async function violations(runOnly) {
    // A pinned button always covers part of some row, which scrolls clear of it.
    const pin = (position) => document.querySelectorAll(".keep-in-view, .views, .foot:not(:has(.menu[open]))").forEach(({ style }) => (style.position = position));
    pin("static");
    const found = await axe.run({ runOnly, resultTypes: ["violations"], preload: false });
    pin("");
    return found.violations.flatMap(({ id, nodes }) => nodes.map((one) => `${id}: ${one.target} ${one.failureSummary}`));
  }

  return { cutOff, garbled, outOfOrder, foreign, unmirrored, moving, faint, fiddly, violations };
})();
