// Keeps the test results current without reloading the stories.
setInterval(async () => {
  const response = document.hidden ? undefined : await fetch(location.href).catch(() => undefined);
  if (!response?.ok) return;
  const latest = new DOMParser().parseFromString(await response.text(), 'text/html').querySelectorAll('[data-results]');
  document.querySelectorAll('[data-results]').forEach((shown, position) => {
    if (latest[position] && !shown.isEqualNode(latest[position])) shown.replaceWith(latest[position]);
  });
}, 2000);
