export { putSource } from './chapter.ts';
export { chapters } from './chapters/index.ts';
export { type Fleet, type FleetOptions, startFleet } from './fleet.ts';
export { playUpgrade, startUpgrade, upgrade, versionGivenTo } from './chapters/upgrade.ts';
