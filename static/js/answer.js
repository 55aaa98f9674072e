// Becomes the page that a form was answered with, which server.js has handed over. The browser
// parses it as it would any page, with its scripts and its autofocus. That is why this is no module.
(() => {
  function handedOver() {
    try {
      const answer = JSON.parse(sessionStorage.answer);
      sessionStorage.removeItem("answer");
      return answer;
    } catch {
      return null;
    }
  }

  const { html, postedTo, postedFrom, isSecret } = history.state ?? handedOver() ?? {};
  if (!html) return location.replace(postedFrom ?? document.currentScript.dataset.home);
  // So Back and a reload show it again, and post nothing.
  history.replaceState(isSecret ? { postedFrom } : { html, postedTo }, "");
  document.documentElement.dataset.postedTo = postedTo;
  document.write(html);
})();
