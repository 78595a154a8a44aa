import { expect, it } from 'vitest';
import { quotable, summarize } from './messages.ts';

it.each([
  [
    'Error connecting to redis://:p@ss@redis:6379/0',
    'Error connecting to redis://***@redis:6379/0',
  ],
  ['host=db password=hunter2 user=git', 'host=db password=*** user=git'],
  ['{"password"=>"two words", "port"=>1}', '{"password"=>***, "port"=>1}'],
  [
    'password authentication failed for user "git"',
    'password authentication failed for user "git"',
  ],
  ['14:unavailable. debug_error_string:{"created":"@17.3"}', '14:unavailable'],
  ['first\n\tsecond \u001b[31m\u202e\ud800', 'first second [31m'],
  ['', 'no reason given'],
  ['é'.repeat(5000), `${'é'.repeat(148)}…`],
])('makes foreign text fit for a status, case %#', (text, expected) => {
  expect(quotable(text)).toBe(expected);
});

it('lists five messages and counts the rest', () => {
  expect(summarize([...'abcdefg'].map((message) => ({ message })))).toBe(
    'a; b; c; d; e; and 2 more',
  );
});
