export { blocksOf, readPage, sectionOf } from './pages.ts';
export { openTerminal } from './terminal.ts';
