import { bedrockConverse } from './bedrock-converse';
import type { Dialect } from './dialect';
import { messages } from './messages';
import { openAiChat } from './openai-chat';
import { openAiResponses } from './openai-responses';

/** Messages comes last, since it takes any body that was meant as a request, however faulty. */
export const DIALECTS: readonly Dialect[] = [bedrockConverse, openAiResponses, openAiChat, messages];
