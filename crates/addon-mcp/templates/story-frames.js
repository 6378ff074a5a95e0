// Fits each story's frame to its content, which recent Storybooks report. Any message shows that the frame is live.
addEventListener('message', ({ source, data }) => {
  const frame = [...document.querySelectorAll('iframe')].find(({ contentWindow }) => contentWindow === source);
  if (!frame) return;
  frame.dataset.live = 'true';
  if (typeof data !== 'string' || !data.includes('"iframe.resize"')) return;
  const height = Number(JSON.parse(data).height);
  const growth = height - frame.clientHeight;
  // A story that fills its window, as a dialog does, asks for a little more however much it is given.
  if (growth > 0 && growth === Number(frame.dataset.growth)) {
    frame.style.minHeight = '18rem';
    return;
  }
  frame.dataset.growth = String(growth);
  if (height > 0) frame.style.height = `${Math.min(Math.max(height, 96), 720)}px`;
});
