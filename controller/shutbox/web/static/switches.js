/**
 * Makes a button a switch that this browser remembers. Returns a function that says whether it is on.
 * @param {HTMLElement} button
 * @param {boolean} usually
 */
export function remembered(button, usually) {
  const key = `${location.pathname} ${button.id}`;
  const isOn = () => button.getAttribute("aria-pressed") === "true";
  button.setAttribute("aria-pressed", localStorage.getItem(key) ?? String(usually));
  button.addEventListener("click", () => {
    button.setAttribute("aria-pressed", String(!isOn()));
    localStorage.setItem(key, String(isOn()));
  });
  return isOn;
}
