// Every page works without this. It adds the endless scroll, and smooths some edges.
(() => {
  const on = document.addEventListener.bind(document);
  const toast = document.getElementById("toast");
  let toastTimer;

  // With this cookie the server skips the redirect to a new visit's address, and leaves it to us.
  document.cookie = "script=1; path=/; max-age=604800; samesite=lax";
  const address = document.querySelector("[data-address]")?.dataset.address;
  if (address) history.replaceState(null, "", address + location.hash);

  on("htmx:beforeSwap", ({ detail }) => {
    if (!detail.shouldSwap || !detail.target.matches(".pager")) return;
    // The address names every page on the screen, so Back and reload bring them all again.
    history.replaceState(null, "", detail.xhr.responseURL);
    const count = document.querySelectorAll(".card").length;
    document.getElementById("announcer").textContent = `More has loaded after item ${count}.`;
  });

  for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
    on(failure, ({ target, detail }) => {
      if (target.matches(".pager")) return target.classList.add("failed");
      if (detail.requestConfig?.verb !== "post") return;
      const causes = { 404: "This item has been taken down.", 429: detail.xhr.responseText };
      toast.textContent =
        causes[detail.xhr.status] ??
        "That did not go through. Check your connection, or reload the page.";
      clearTimeout(toastTimer);
      toastTimer = setTimeout(() => (toast.textContent = ""), 6000);
    });
  }

  const retry = (event) => {
    const pager = document.querySelector(".pager.failed");
    if (!pager) return;
    event.preventDefault();
    pager.classList.remove("failed");
    htmx.trigger(pager, "retry");
  };
  addEventListener("online", retry);

  const closeMenus = (except) => {
    for (const menu of document.querySelectorAll(".menu[open]")) {
      if (menu.contains(except)) continue;
      if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
      menu.open = false;
    }
  };
  on("keydown", ({ key }) => key === "Escape" && closeMenus(null));
  on("click", (event) => {
    closeMenus(event.target);
    if (event.target.closest(".pager.failed [rel=next]")) retry(event);
  });
  // The second click of a double one would take the first back.
  on(
    "click",
    (event) => {
      if (event.detail > 1 && event.target.closest(".card, .actions")) event.preventDefault();
    },
    true,
  );

  const day = { day: "numeric", month: "short" };
  const clock = { hour: "numeric", minute: "2-digit" };
  const date = { ...day, year: "numeric" };
  const formats = { date, time: { ...day, ...clock }, both: { ...date, ...clock } };
  for (const time of document.querySelectorAll("time[data-show]")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], formats[time.dataset.show]);
  }
})();
