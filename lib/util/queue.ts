type Queue = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** Does one piece of work at a time, in the order given. One that fails does not stop the next. */
export function queue(): Queue {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const done = last.then(work);
    last = done.catch(() => undefined);
    return done;
  };
}
