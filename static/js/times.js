// Shows each time in the phone's own time zone, which the server does not know.
export function showTimes() {
  for (const time of document.querySelectorAll("time[datetime]")) {
    const when = new Date(time.dateTime);
    const style = { dateStyle: "medium", timeStyle: "short" };
    if (!isNaN(when)) time.textContent = when.toLocaleString(document.documentElement.lang, style);
  }
}
showTimes();
document.addEventListener("board:shown", showTimes);
document.addEventListener("htmx:afterSettle", showTimes);
