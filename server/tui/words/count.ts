export function count(amount: number, noun: string): string {
  // Intl's formatter would take longer to load than a frame takes to draw.
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${amount === 1 ? "" : "s"}`;
}
