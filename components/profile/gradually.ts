// A long run is measured and drawn over several tasks, so that none of them holds up the page.
import { useEffect, useMemo, useState } from 'react';
import type { Conversation } from '@/lib/conversation/conversation';
import { runOf } from '@/lib/conversation/run';
import { Profiler, type Profile } from '@/lib/profile/profile';
import { givenPrices } from '@/lib/protocol/prices';
import { attached } from '@/lib/util/attached';
import { beginSlice, nextTask } from '@/lib/util/next-task';

/** By a tree's first node, so that the work outlasts a look at another view, and goes with its conversation. */
const profilers = attached<object, Profiler>();

/** Undefined until the run is first measured. While it is measured anew, the profile before. */
export function useProfile(conversation: Conversation): Profile | undefined {
  const [run, prices] = [runOf(conversation), givenPrices()];
  const [attempts, setAttempts] = useState(0);
  // A response that streams in changes the conversation many times a second, and the run only at its end.
  // oxlint-disable-next-line react-hooks/exhaustive-deps
  const profile = useMemo(() => measured(conversation), [run, prices, conversation.current, attempts]);
  const [before, setBefore] = useState(profile);
  if (profile && profile !== before) setBefore(profile);
  useEffect(() => (profile ? undefined : inNextTask(() => setAttempts(attempts + 1))), [profile, attempts]);
  return profile ?? before;
}

function measured(conversation: Conversation): Profile | undefined {
  const key = conversation.tree.nodes[0] ?? conversation;
  const profiler = profilers.get(key) ?? new Profiler();
  profilers.set(key, profiler);
  return profiler.advance(conversation, beginSlice()) ? profiler.profileOf(conversation) : undefined;
}

/** Counts from `first` up to `last`, with a task for each. */
export function useStage(first: number, last: number): number {
  const [stage, setStage] = useState(first);
  useEffect(() => (stage < last ? inNextTask(() => setStage(stage + 1)) : undefined), [stage, last]);
  return stage;
}

/** React may join an effect's own update to the task that it is in. Gives the way to call it off. */
function inNextTask(work: () => void): () => void {
  let isWanted = true;
  void nextTask().then(() => isWanted && work());
  return () => (isWanted = false);
}
