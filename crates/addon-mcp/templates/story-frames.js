// Fits each story's frame to its content, which Storybook 10.5 and later report. Any message shows that it is live.
addEventListener('message', ({ source, data }) => {
  const frame = [...document.querySelectorAll('iframe')].find(({ contentWindow }) => contentWindow === source);
  if (!frame) return;
  frame.dataset.live = 'true';
  if (typeof data !== 'string' || !data.includes('"iframe.resize"')) return;
  const height = Number(JSON.parse(data).height);
  if (height > 0) frame.style.height = `${Math.min(Math.max(height, 96), 720)}px`;
});
