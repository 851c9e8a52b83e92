// After Back, a browser shows a form as it was left, with the filters of the next page over this page's list.
// A form that has results beneath it is marked autocomplete="off", and goes back to what the server sent.
addEventListener("pageshow", event => {
  if (event.persisted) document.querySelectorAll("form[autocomplete=off]").forEach(form => form.reset());
});

for (const button of document.querySelectorAll("button.copy")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = "Copied";
  });
}
