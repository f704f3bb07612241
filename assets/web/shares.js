// Shares of the talk in words, and the dates under them.
export const percentText = (share) => (share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

export const shareText = (share, expected) => percentText(share) + (expected === null ? "" : ` (expected ${percentText(expected)})`);

export const timesExpected = (share, expected) => Math.max(share, 0.001) / Math.max(expected, 0.001);

export const DAY_MS = 86_400_000;

// On an axis from `first` to `last`: the day and month, or over a longer time the month and year.
export function axisDate(day, first, last) {
  const [, date, month, year] = new Date(day).toUTCString().split(" ");
  return new Date(last) - new Date(first) > 300 * DAY_MS ? `${month} ${year}` : `${Number(date)} ${month}`;
}
