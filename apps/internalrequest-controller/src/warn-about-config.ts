import type { BackgroundJob } from '@keelson/operator';
import { type Logger, untilAborted } from '@keelson/tasks';
import { adviceOn } from './decisions/config-advice.ts';
import type { Service } from './service.ts';

/** Logs each piece of advice on the config once, when it comes to apply. */
export function warnAboutConfig(
  { caches: { configs }, limits, namespace }: Service,
  logger: Logger,
): BackgroundJob {
  return async (signal) => {
    let given: string[] = [];
    const review = (): void => {
      const advice = adviceOn(configs.list(), limits);
      for (const text of advice) if (!given.includes(text)) logger.warn({ namespace }, text);
      given = advice;
    };
    review();
    const unsubscribe = configs.subscribe(review);
    await untilAborted(signal);
    unsubscribe();
  };
}
