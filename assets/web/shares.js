// Shares of the talk in words, and the dates under them.
export const percentText = (share) => (share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

export const shareText = (share, expected) => percentText(share) + (expected === null ? "" : ` (expected ${percentText(expected)})`);

export const timesExpected = (share, expected) => Math.max(share, 0.001) / Math.max(expected, 0.001);

export const dayText = (day, parts) => new Date(day).toLocaleDateString("en-GB", { timeZone: "UTC", ...parts });
