import { wrap } from 'comlink';
import type { Thread } from './killable';

export interface Pool<Job, Result> {
  /** Rejects if the job's thread dies, or the pool ends. Other jobs go on in a new thread. */
  run(job: Job): Promise<Result>;
  /** Ends the threads, which frees all that they held. */
  end(): void;
}

interface Task<Job, Result> {
  readonly job: Job;
  readonly resolve: (result: Result) => void;
  readonly reject: (reason: unknown) => void;
}

interface Member<Job, Result> {
  readonly thread: Thread;
  readonly call: (job: Job) => Promise<Result>;
  task?: Task<Job, Result>;
}

/** Up to `size` threads that each expose one function. They start as jobs come, and take one at a time. */
export function threadPool<Job, Result>(start: () => Thread, size: number): Pool<Job, Result> {
  const members = new Set<Member<Job, Result>>();
  const waiting: Task<Job, Result>[] = [];
  let ending: Error | undefined;

  function drop(member: Member<Job, Result>, reason: unknown): void {
    members.delete(member);
    member.thread.terminate();
    member.task?.reject(reason);
    dispatch();
  }

  function connect(): Member<Job, Result> {
    const thread = start();
    const member = { thread, call: wrap(thread.endpoint) as unknown as Member<Job, Result>['call'] };
    thread.crashed.catch((error: unknown) => drop(member, error));
    members.add(member);
    return member;
  }

  function dispatch(): void {
    if (ending) for (const task of waiting.splice(0)) task.reject(ending);
    const [task] = waiting;
    const member = task && ([...members].find((one) => !one.task) ?? (members.size < size && connect()));
    if (!task || !member) return;
    member.task = waiting.shift();
    void member
      .call(task.job)
      .finally(() => {
        member.task = undefined;
        dispatch();
      })
      .then(task.resolve, task.reject);
  }

  return {
    run: (job) =>
      new Promise((resolve, reject) => {
        waiting.push({ job, resolve, reject });
        dispatch();
      }),
    end() {
      ending = new Error('The reading was stopped.');
      for (const member of members) drop(member, ending);
    },
  };
}
