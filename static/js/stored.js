// JSON that is kept on this phone. With storage off or full, it lasts as long as the page.

function keptIn(area) {
  const unstored = new Map();
  return {
    // Read each time, since another tab may have changed it.
    get(key) {
      try {
        return unstored.has(key) ? unstored.get(key) : JSON.parse(window[area][key]);
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        value === null ? window[area].removeItem(key) : (window[area][key] = JSON.stringify(value));
        unstored.delete(key);
      } catch {
        unstored.set(key, value);
      }
    },
    keys() {
      try {
        return [...new Set([...Object.keys(window[area]), ...unstored.keys()])];
      } catch {
        return [...unstored.keys()];
      }
    },
  };
}

export const onPhone = keptIn("localStorage");
export const inTab = keptIn("sessionStorage");
