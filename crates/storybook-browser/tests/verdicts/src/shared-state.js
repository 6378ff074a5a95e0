export const shared = { touchedBy: undefined };

let calls = 0;
export const countCall = () => ++calls;
