import { useLayoutEffect } from 'preact/hooks';

/** Binds plain keys for the whole page, but not while the user types or a dialog is open. */
export function useKeys(actions: Readonly<Record<string, () => void>>): void {
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const target = event.target as Element;
      if (event.ctrlKey || event.metaKey || event.altKey || target.closest('dialog[open]')) return;
      const isTyping = target.matches('input, textarea, select');
      if (isTyping && event.key === 'Escape') {
        // A search field would otherwise be emptied as well.
        event.preventDefault();
        (target as HTMLElement).blur();
      }
      const leadsToResults = target.matches('[type=search]') && /^Arrow(Up|Down)$/.test(event.key);
      if ((isTyping && !leadsToResults) || !Object.hasOwn(actions, event.key)) return;
      event.preventDefault();
      actions[event.key]?.();
    };
    addEventListener('keydown', press);
    return () => removeEventListener('keydown', press);
  });
}
