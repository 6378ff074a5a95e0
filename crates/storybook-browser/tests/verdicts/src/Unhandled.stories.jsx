export default { title: 'Unhandled', render: () => <p>Hello</p> };

const pause = () => new Promise((resolve) => setTimeout(resolve, 20));

export const FailsOnRejection = {
  play: async () => {
    void Promise.reject(new Error('nobody caught this'));
    await pause();
  },
};
export const FailsOnErrorInHandler = {
  render: () => <button onClick={() => JSON.parse('{')}>Parse</button>,
  play: ({ canvas, userEvent }) => userEvent.click(canvas.getByRole('button')),
};
export const FailsOnRejectionWithoutPlay = {
  render: () => {
    void Promise.reject(new Error('rejected in render'));
    return <p>Hello</p>;
  },
};
export const FailsInATimer = {
  play: async () => {
    setTimeout(() => JSON.parse('['));
    await pause();
  },
};
export const PassesRejectingWithNothing = {
  play: async () => {
    void Promise.reject();
    await pause();
  },
};
export const PassesAfterwards = {};
