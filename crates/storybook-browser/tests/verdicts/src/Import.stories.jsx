export default { title: 'Import', render: () => <p>Hello</p> };

JSON.parse('{');

export const FailsAtTopLevel = {};
export const FailsWithItsFile = {};
