export function whole(value: number): string {
  return Math.round(value).toLocaleString('en');
}

export function duration(milliseconds: number): string {
  const [value, unit] = milliseconds < 1000 ? [milliseconds, 'ms'] : [milliseconds / 1000, 's'];
  const maximumFractionDigits = value < 1 || (unit === 's' && value < 10) ? 2 : value < 100 ? 1 : 0;
  return `${value.toLocaleString('en', { maximumFractionDigits })} ${unit}`;
}

export function mebibytes(value: number): string {
  return `${whole(value)} MiB`;
}

export function change(share: number): string {
  return `${share < 0 ? '−' : '+'}${Math.abs(share * 100).toFixed(1)}%`;
}
