/** What a colour means. */
export const tones = ['info', 'success', 'warning', 'danger'] as const;

export type Tone = (typeof tones)[number];
