// Looking at an item's page is not a watch, but starting its player is.
(() => {
  const item = document.querySelector("[data-played]");
  if (!item) return;
  const on = document.addEventListener.bind(document);

  const reportPlay = () => {
    if (!item.dataset.played) return;
    const token = item.querySelector("[name=csrfmiddlewaretoken]").value;
    navigator.sendBeacon(item.dataset.played, new URLSearchParams({ csrfmiddlewaretoken: token }));
    delete item.dataset.played;
  };
  on("play", reportPlay, true);

  // A click is all that can be known of another site's player, without loading its script.
  let isTabbing = false;
  on("keydown", ({ key }) => (isTabbing = key === "Tab"));
  on("pointermove", () => (isTabbing = false));
  addEventListener("blur", () =>
    setTimeout(() => document.activeElement.matches("iframe") && !isTabbing && reportPlay()),
  );
})();
