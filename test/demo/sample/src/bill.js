/** Adds a tip, rounded to the nearest cent. */
export function addTip(cents, percent) {
  return cents + Math.round((cents * percent) / 100);
}

/** Splits a bill into one share for each person. */
export function splitBill(cents, people) {
  if (!Number.isInteger(people) || people < 1) {
    throw new RangeError("A bill needs at least one person.");
  }
  const share = Math.round(cents / people);
  return Array.from({ length: people }, () => share);
}
