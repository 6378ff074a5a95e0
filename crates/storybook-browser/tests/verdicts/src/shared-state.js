export const shared = { touchedBy: undefined };
