export default { title: 'Navigation', render: () => <a href="#details">Details</a> };

export const PassesWithinThePage = { play: ({ canvas, userEvent }) => userEvent.click(canvas.getByRole('link')) };
export const FailsByLeaving = {
  play: async () => {
    location.assign('/elsewhere');
    await new Promise((resolve) => setTimeout(resolve, 500));
  },
};
