export { blocksOf, readPage, sectionOf } from './pages.ts';
export { statesIn } from './states.ts';
export { openTerminal } from './terminal.ts';
export { sharedSandbox, useSandbox } from './use-sandbox.ts';
