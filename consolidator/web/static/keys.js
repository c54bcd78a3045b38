// Every key presses something that is on the page, so the page works without this file.
const cards = [...document.querySelectorAll(".card")];
const currentCard = () => document.activeElement.closest(".card");

function move(step) {
  const next = cards[cards.indexOf(currentCard()) + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "center" });
}

function control(key) {
  const selector = `[data-key="${CSS.escape(key)}"]`;
  return document.querySelector(`.notice ${selector}, .search ${selector}`) ?? currentCard()?.querySelector(selector);
}

function press(target) {
  target.click();
  const field = target.matches("input") ? target : target.closest("details[open]")?.querySelector("input");
  field?.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    document.querySelector("details[open]")?.removeAttribute("open");
    (currentCard() ?? document.body).focus();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  if (event.key === "j" || event.key === "k") {
    move(event.key === "j" ? 1 : -1);
  } else if (!event.repeat && control(event.key)) {
    event.preventDefault();
    press(control(event.key));
  }
});

document.querySelector(".card:target")?.focus({ preventScroll: true });
