// Sends a folder's paths along, and says at once when a choice is past the limits.

const form = document.querySelector(".chooser");
const { files, folder, paths } = form.elements;
const CLUTTER = /\/(\.git|node_modules|site-packages|__pycache__)\//;

form.addEventListener("change", ({ target }) => {
  const other = target === files ? folder : files;
  other.value = "";
  other.setCustomValidity("");
  const kept = new DataTransfer();
  for (const file of target.files) if (!CLUTTER.test(file.webkitRelativePath)) kept.items.add(file);
  if (kept.files.length < target.files.length) target.files = kept.files;

  const chosen = [...target.files];
  paths.value = chosen.map((file) => file.webkitRelativePath).join("\n");
  const size = chosen.reduce((sum, file) => sum + file.size, 0);
  let problem = "";
  if (size > form.dataset.mostBytes) problem = "That is more than one upload may hold.";
  if (chosen.length > form.dataset.mostFiles) problem = `That is more than ${form.dataset.mostFiles} files. Upload them as a zip.`;
  target.setCustomValidity(problem);
  target.reportValidity();
});

form.addEventListener("submit", () => (form.querySelector("button").textContent = "Uploading…"));
