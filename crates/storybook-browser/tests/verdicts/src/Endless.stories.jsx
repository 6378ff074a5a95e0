export default { title: 'Endless', render: () => <p>Hello</p> };

export const FailsByNeverEnding = { play: ({ step }) => step('Wait', () => new Promise(() => {})) };
export const PassesAfterwards = {};
