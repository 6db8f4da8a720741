// Every page reads well without this.
for (const box of document.querySelectorAll(".filter")) {
  const items = [...box.closest("section").querySelectorAll(".item")];
  let texts;
  box.hidden = false;
  box.addEventListener("input", () => {
    texts ??= items.map((item) => item.textContent.toLowerCase());
    const words = box.value.toLowerCase().split(/\s+/);
    items.forEach((item, i) => (item.hidden = !words.every((word) => texts[i].includes(word))));
  });
}

const player = document.querySelector("video");
if (player) {
  const marks = [...document.querySelectorAll("[data-from]")];
  for (const mark of marks) {
    (mark.querySelector(".still") ?? mark).addEventListener("click", (event) => {
      event.preventDefault();
      player.currentTime = Number(mark.dataset.from) + 0.001;
      player.scrollIntoView({ block: "nearest" });
      player.play().catch(() => {});
    });
  }
  player.addEventListener("timeupdate", () => {
    const now = player.currentTime;
    for (const mark of marks) {
      mark.classList.toggle("playing", mark.dataset.from <= now && now < mark.dataset.to);
    }
  });
}
