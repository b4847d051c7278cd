import { render } from 'preact';
import { App } from './app.tsx';
import { restoreTheme } from './theme.ts';
import './styles/theme.css';
import './styles/shell.css';
import './styles/parts.css';
import './styles/screens.css';

restoreTheme();
render(<App />, document.body.appendChild(document.createElement('div')));
