import { busFlags } from '@keelson/bus';

export const flags = { ...busFlags };
