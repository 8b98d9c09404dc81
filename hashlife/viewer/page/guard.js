// This is the first thing in the file, and is written for the oldest browsers. If the file was cut
// short, or the browser can't read the main script, that script never starts and can't say so.
addEventListener("load", () => {
  if ("hashlifeHasStarted" in window) return;
  const message = document.createElement("p");
  message.id = "status";
  message.style.margin = "2em";
  message.textContent =
    "This page is damaged, perhaps because its download was cut short, or else the browser is too old to open it.";
  document.body.textContent = "";
  document.body.appendChild(message);
});
