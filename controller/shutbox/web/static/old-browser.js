// This is a classic script in old syntax, so that it runs where the pages' modules cannot.
(function () {
  /** @type {Record<string, string>} */
  var messages = {
    en: "This browser is too old for this page. Use Chromium 85, iOS 15.4 or anything later.",
    de: "Dieser Browser ist zu alt für diese Seite. Nimm Chromium 85, iOS 15.4 oder etwas Neueres.",
    fr: "Ce navigateur est trop ancien pour cette page. Utilisez Chromium 85, iOS 15.4 ou plus récent.",
    es: "Este navegador es demasiado antiguo para esta página. Usa Chromium 85, iOS 15.4 o posterior."
  };
  // The first came with Chromium 85, and the second with iOS 15.4.
  if ("replaceAll" in String.prototype && "HTMLDialogElement" in window) return;
  document.addEventListener("DOMContentLoaded", function () {
    document.body.textContent = messages[navigator.language.slice(0, 2)] || messages.en;
    document.body.className = "too-old";
  });
})();
