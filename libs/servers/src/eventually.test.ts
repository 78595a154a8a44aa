import { describe, expect, it } from 'vitest';
import { eventually } from './eventually.ts';

describe('eventually', () => {
  it('tries again after a throw, false, null or undefined, and takes 0 for a value', async () => {
    const answers = [new Error('not yet'), false, null, undefined, 0];
    const value = await eventually('it answers', () => {
      const answer = answers.shift();
      if (answer instanceof Error) throw answer;
      return answer;
    });
    expect(value).toBe(0);
  });

  it('fails with what it waited for and the last cause', async () => {
    const waiting = eventually('the moon is up', () => Promise.reject(new Error('it is noon')), {
      timeoutMs: 200,
    });
    await expect(waiting).rejects.toThrow('Waited 0.2 s until the moon is up, in vain: it is noon');
  });

  it('fails at its deadline when the check hangs', async () => {
    const waiting = eventually('it answers', () => new Promise(() => {}), { timeoutMs: 20 });
    await expect(waiting).rejects.toThrow('the check never finished');
  });

  it('ends with the reason of an aborted signal', async () => {
    const controller = new AbortController();
    const waiting = eventually('it answers', () => false, { signal: controller.signal });
    controller.abort(new Error('the service died'));
    await expect(waiting).rejects.toThrow('Stopped waiting until it answers: the service died');
  });
});
