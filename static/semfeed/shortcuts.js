// Keyboard shortcuts. Each presses something that is on the page anyway.
(() => {
  const find = document.querySelector.bind(document);
  const help = find("#shortcuts");
  const switchedOn = find("#use-shortcuts");
  const PLACES = { f: "feed", s: "saved", h: "history", i: "insights" };
  let isGoing = false;

  const currentCard = () => document.activeElement.closest(".card");
  const press = (selector) => (currentCard() ?? find(".item"))?.querySelector(selector)?.click();

  function move(step) {
    const cards = [...document.querySelectorAll(".card")];
    const current = currentCard();
    const topBar = find(".top").offsetHeight;
    const card = current
      ? cards[cards.indexOf(current) + step]
      : cards.find((each) => each.getBoundingClientRect().top >= topBar);
    if (!card) return;
    (card.querySelector(".dismissed button") ?? card.querySelector("a")).focus({
      preventScroll: true,
    });
    card.scrollIntoView({ block: "nearest" });
  }

  const ACTIONS = {
    j: () => move(1),
    k: () => move(-1),
    o: () => press(".title a, a.button"),
    m: () => press(".related"),
    l: () => press("[id^=like-]"),
    s: () => press("[id^=save-]"),
    x: () => press("[id^=dismiss-]"),
    u: () => press(".dismissed button"),
    n: () => find("[rel=next]")?.click(),
    p: () => find("[rel=prev]")?.click(),
    r: () => find("#fresh")?.click(),
    d: () => (find(".dial [aria-pressed=true]") ?? find(".dial button"))?.focus(),
    g: () => (isGoing = true),
    "/": () => find("#search").focus(),
    "?": () => help.showModal(),
  };

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const isTyping = target.closest("input, textarea, select, dialog");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !switchedOn.checked) return;
    const place = isGoing && PLACES[key];
    isGoing = false;
    const action = place ? () => find(`[data-go=${place}]`).click() : ACTIONS[key];
    if (!action) return;
    event.preventDefault();
    action();
  });

  const opener = find("#show-shortcuts");
  opener.hidden = false;
  opener.addEventListener("click", ACTIONS["?"]);
  switchedOn.checked = localStorage.shortcuts !== "off";
  switchedOn.addEventListener("change", () => {
    localStorage.shortcuts = switchedOn.checked ? "on" : "off";
  });
})();
