// Draws pictures in rows, each under its label, and returns the sheet as a base64 PNG. It runs in a blank page.
window.drawSheet = async (cells) => {
  const [GAP, LABEL_HEIGHT, FONT] = [12, 22, '600 14px system-ui, sans-serif'];
  const canvas = document.createElement('canvas');
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.font = FONT;
  const sized = await Promise.all(
    cells.map(async ({ label, png }) => {
      const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
      await image.decode();
      return { label, image, width: Math.ceil(Math.max(image.width, pen.measureText(label).width)) };
    }),
  );

  // A sheet that is about square loses least when it is shrunk.
  const area = sized.reduce((sum, { image, width }) => sum + (width + GAP) * (image.height + LABEL_HEIGHT + GAP), 0);
  const rowWidth = Math.max(1100, Math.sqrt(area) * 1.4);
  let [x, y, right, bottom] = [GAP, GAP, 0, 0];
  const placed = sized.map(({ label, image, width }) => {
    if (x > GAP && x + width > rowWidth) [x, y] = [GAP, bottom];
    const cell = { label, image, left: x, top: y + LABEL_HEIGHT };
    x += width + GAP;
    [right, bottom] = [Math.max(right, x), Math.max(bottom, cell.top + image.height + GAP)];
    return cell;
  });

  Object.assign(canvas, { width: right, height: bottom });
  Object.assign(pen, { fillStyle: '#d4d4d8' }).fillRect(0, 0, right, bottom);
  Object.assign(pen, { fillStyle: '#18181b', font: FONT });
  for (const { label, image, left, top } of placed) {
    pen.fillText(label, left, top - 6);
    pen.drawImage(image, left, top);
  }
  return canvas.toDataURL().split(',')[1];
};
