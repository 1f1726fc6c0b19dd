// Finds and reads the suites and lessons that `loopstep test` is given.
import type { ToolEntry } from '@/lib/conversation/setup';
import { isLesson, MARKDOWN_NAME } from '@/lib/lessons/detect';
import type { Lesson } from '@/lib/lessons/file';
import { readLesson, textOfFile } from '@/lib/lessons/read';
import { documentTooLarge, MAX_DOCUMENT_BYTES } from '@/lib/formats/limits';
import { messageOf } from '@/lib/protocol/failure';
import { readSuite } from '@/lib/suites/read';
import type { Suite } from '@/lib/suites/suite';
import { filesUnder, openFile } from './inputs';
import { lessonsAt } from './lessons';
import type { OwnTools } from './own-tools';
import { toolsBeside } from './suite-tools';

const SUITE_NAME = /\.suite\.(ya?ml|json)$/;

async function testFilesAt(path: string): Promise<string[]> {
  const files = filesUnder(path);
  if (files[0] === path) return files;
  const suites = files.filter((file) => SUITE_NAME.test(file));
  // Beside suites there may be other Markdown with front matter, such as a site's pages.
  const lessons = (await lessonsAt(path)).filter(
    (lesson) => suites.length === 0 || 'error' in lesson || /^steps:/m.test(lesson.text),
  );
  if (suites.length + lessons.length === 0)
    throw new Error(`${path} holds no file named *.suite.yaml or *.suite.json, and no lesson.`);
  return [...suites, ...lessons.map(({ name }) => name)];
}

export async function openAll(
  paths: readonly string[],
  own: OwnTools,
): Promise<{ suites: Map<string, Suite>; lessons: Map<string, Lesson> }> {
  const opened = { suites: new Map<string, Suite>(), lessons: new Map<string, Lesson>() };
  const fromMcp = await own.mcpTools();
  for (const path of (await Promise.all(paths.map(testFilesAt))).flat()) {
    const file = await openFile(path);
    try {
      if (MARKDOWN_NAME.test(path) || (await isLesson(file)))
        opened.lessons.set(path, readLesson(await textOfFile(file.blob)));
      else if (file.blob.size > MAX_DOCUMENT_BYTES) throw documentTooLarge();
      else opened.suites.set(path, await openSuite(path, await file.blob.text(), own, fromMcp));
    } catch (error) {
      throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
    }
  }
  return opened;
}

async function openSuite(
  path: string,
  source: string,
  own: OwnTools,
  fromMcp: readonly ToolEntry[],
): Promise<Suite> {
  const { suite } = await readSuite(source, toolsBeside(path, own.moduleTools), fromMcp);
  if (suite.cases.length === 0) throw new Error('It has no cases.');
  return suite;
}
