// A picture that fails keeps its space, so that nothing jumps, but shows no broken-image sign.
const markBroken = (image) => image.classList.add("broken");
document.addEventListener(
  "error",
  ({ target }) => target instanceof HTMLImageElement && markBroken(target),
  true,
);
for (const image of document.images) {
  if (image.complete && !image.naturalWidth) markBroken(image);
}
