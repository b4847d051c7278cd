const KEY = 'theme';

function wear(theme: string | null): void {
  if (theme) document.documentElement.dataset.theme = theme;
}

/** The system's theme applies until the user chooses one. */
export function restoreTheme(): void {
  try {
    wear(localStorage.getItem(KEY));
  } catch {
    // The browser's settings forbid storage.
  }
}

export function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const theme = (document.documentElement.dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  wear(theme);
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    // The choice then lasts until the page is loaded again.
  }
}
