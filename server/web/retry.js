// Loads the page again if one of its files did not come, as when a whole school arrives at once.
// The server puts this in each page's empty script element.

addEventListener("error", ({ target }) => {
  if (target instanceof HTMLScriptElement || (target instanceof HTMLLinkElement && target.rel === "stylesheet")) {
    setTimeout(() => location.reload(), 2000 + 3000 * Math.random());
  }
}, true);
