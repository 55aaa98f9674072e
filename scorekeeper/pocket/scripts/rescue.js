// On every page: when Python cannot start, saves the stored database as a file that Import takes.
// It needs nothing of the worker, which may be hanging.
import * as downloads from "../../static/js/downloads.js";
import * as pocket from "./pocket.js";
import * as storage from "./storage.js";

const offer = document.getElementById("save-games");

async function save() {
  const now = new Date();
  const today = new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  const { database } = await storage.load();
  const file = new File([database], `scorekeeper-${today}.db`, { type: "application/octet-stream" });
  // Closing the share sheet is no fault.
  await downloads.handOver({ file }).catch(() => {});
}

offer.querySelector("button").addEventListener("click", save);
pocket.trouble.then(storage.state).then(({ size }) => (offer.hidden = !size), () => {});
