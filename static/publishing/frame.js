// In a learning platform's frame, ask for the page's height, so that only the outer page scrolls.
if (window.parent !== window) {
  const tell = (message) => window.parent.postMessage(message, "*");
  const page = document.documentElement;

  new ResizeObserver(() => {
    tell({ subject: "lti.frameResize", height: Math.ceil(page.getBoundingClientRect().height) });
  }).observe(page);

  // A tall frame may be scrolled far down when its next page arrives.
  window.addEventListener("pagehide", () => tell({ subject: "lti.scrollToTop" }));
}
