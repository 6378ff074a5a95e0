// An error counts as handled while the page listens for such errors.
export default { title: 'Heard', render: () => <button onClick={() => JSON.parse('{')}>Parse</button> };

const listensFor = (type) => () => {
  const listener = () => {};
  window.addEventListener(type, listener);
  return () => window.removeEventListener(type, listener);
};
const click = ({ canvas, userEvent }) => userEvent.click(canvas.getByRole('button'));
const reject = async () => {
  void Promise.reject(new Error('somebody heard this'));
  await new Promise((resolve) => setTimeout(resolve, 20));
};

export const PassesWithAnErrorListener = { beforeEach: listensFor('error'), play: click };
export const PassesWithARejectionListener = { beforeEach: listensFor('unhandledrejection'), play: reject };
export const FailsWithTheOtherListener = { beforeEach: listensFor('unhandledrejection'), play: click };
