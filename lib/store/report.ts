import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import { linesInReport } from '@/lib/formats/lines';
import { gatherRows } from '@/lib/formats/loopstep';
import { REPORT_DATA_ID } from '@/lib/formats/report';
import { asObject, parseJson, type JsonObject } from '@/lib/protocol/json';
import { nextTask, yieldIfDue } from '@/lib/util/next-task';
import { goToFirstError } from './findings/watch';
import { pairAhead } from './long-history';
import { notifyError } from './notices';
import { selectInStory } from './story';
import { foldPane, showPane } from './ui';
import { useWorkbench } from './workbench';

/** In a report's viewer: shows the conversation that the page holds, from its start or its first error. */
export async function openReport(): Promise<void> {
  // Starting the viewer's script is task enough.
  await nextTask();
  const conversation = await readData(document.getElementById(REPORT_DATA_ID)?.textContent ?? '');
  await pairAhead(conversation);
  useWorkbench.setState({ ready: true, conversation });
  if (branchOf(conversation).head === null) showPane('setup');
  else {
    selectInStory({ message: 0 });
    foldPane('setup', true);
  }
  goToFirstError(conversation).catch(notifyError);
}

/** The file was written beside this very viewer, and gzip has a checksum, so its shape needs no checking. */
async function readData(base64: string): Promise<Conversation> {
  const records: JsonObject[] = [];
  for await (const { lines } of linesInReport(base64)) {
    for (const line of lines) if (line) records.push(asObject(parseJson(line)));
    await yieldIfDue();
  }
  const [opening = {}, ...rows] = records;
  const saved = rows.length > 0 ? gatherRows(opening, rows) : asObject(opening.conversation);
  return { ...(saved as unknown as Conversation), id: newId() };
}
