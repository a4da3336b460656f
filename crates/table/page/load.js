// Puts each view's markup in its section. The scripts look their elements up as they load, so they come after.

const loading = [...document.querySelectorAll("main > section")].map(async (section) => {
  const response = await fetch(`${section.id}.html`);
  section.innerHTML = await response.text();
});
await Promise.all(loading);
await import("./main.js");
