// Prints a number as C's `%.Nf` does.
export function fixed(value: number, digits: number): string {
  if (!Number.isFinite(value)) return (0).toFixed(digits);
  // `toFixed` differs from C only on an exact tie, which it rounds up where C takes the even digit.
  const [, kept = ""] = /^(.*?)\.?50{39}$/.exec(value.toFixed(digits + 40)) ?? [];
  return /[02468]$/.test(kept) ? kept : value.toFixed(digits);
}

/** A quotient that is 0 where there is nothing to divide by. */
export function ratio(amount: number, per: number): number {
  return per > 0 ? amount / per : 0;
}
