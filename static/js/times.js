// The server knows no phone's time zone.
for (const time of document.querySelectorAll("time[datetime]")) {
  const when = new Date(time.dateTime);
  const style = { dateStyle: "medium", timeStyle: "short" };
  if (!isNaN(when)) time.textContent = when.toLocaleString(document.documentElement.lang, style);
}
