export default { title: 'Undo', render: () => <p>Hello</p> };

export const PassesBeforeItsUndoThrows = { beforeEach: () => () => JSON.parse('[') };
export const FailsForThatUndo = {};
export const FailsForItAgain = {};
