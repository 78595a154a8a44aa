import { compareVersions } from './version.ts';

/** From `config/upgrade_path.yml` in GitLab's source, up to where its rule begins. */
const LISTED_STOPS = [
  ...['11.0', '11.11', '12.0', '12.1', '12.10', '13.0', '13.1', '13.8', '13.12'],
  ...['14.0', '14.3', '14.9', '14.10', '15.0', '15.4', '15.11', '16.3', '16.7', '16.11'],
  ...['17.1', '17.3', '17.5', '17.8', '17.11'],
];
const FIRST_REGULAR_MAJOR = 18;
const REGULAR_MINORS = [2, 5, 8, 11];

/** The first stop that a version has yet to reach. One that names a patch needs at least that patch. */
export function nextStop(version: string, extraStops: readonly string[]): string {
  const major = Math.max(FIRST_REGULAR_MAJOR, Number.parseInt(version));
  const regular = [major, major + 1].flatMap((each) =>
    REGULAR_MINORS.map((minor) => `${each}.${minor}`),
  );
  return [...LISTED_STOPS, ...regular, ...extraStops]
    .filter((stop) => compareVersions(version, firstReleaseOf(stop)) < 0)
    .reduce((a, b) => (compareVersions(firstReleaseOf(a), firstReleaseOf(b)) <= 0 ? a : b));
}

/** Orders versions or stops by their major and minor numbers alone. */
export function compareMinors(a: string, b: string): number {
  const minorOf = (version: string): string => firstReleaseOf(version.split('.', 2).join('.'));
  return compareVersions(minorOf(a), minorOf(b));
}

function firstReleaseOf(stop: string): string {
  return stop.split('.').length === 2 ? `${stop}.0` : stop;
}
