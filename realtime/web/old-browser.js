// Tells a browser that is too old why the page may not work. Written so that any browser runs it.

(function () {
  var supported =
    window.CSS &&
    CSS.supports("selector(:has(a))") &&
    CSS.supports("color", "color-mix(in srgb, red, blue)");
  if (supported) return;
  var notice = document.createElement("p");
  notice.setAttribute("role", "alert");
  notice.textContent =
    "This browser is too old for Tableside, so parts of it may not work. Use Safari 16.2, " +
    "Chrome or Edge 111, Firefox 121, or anything newer. ";
  notice.style.cssText =
    "position: fixed; z-index: 99; top: 0; left: 0; right: 0; margin: 0; padding: 12px;" +
    "background: #ffd166; color: #2b2100; text-align: center";
  var close = notice.appendChild(document.createElement("button"));
  close.textContent = "Try anyway";
  close.onclick = function () {
    document.body.removeChild(notice);
  };
  document.body.appendChild(notice);
})();
