import { messages } from '../catalogue';

export default messages('parameters', {
  model: 'Any model id, listed here or not.',
  maxTokens: 'The longest that one response may be, thinking included.',
  system: 'Instructions for the whole conversation: text, or a list of text blocks.',
  toolChoice: 'Whether Claude may, must or must not call a tool.',
  thinking: 'Whether Claude thinks before it answers, and how much of that is shown.',
  outputConfig: 'How hard Claude works, and the shape of its final text.',
  cacheControl: 'Caches the request up to its last block.',
  stopSequences: 'Claude stops as soon as it writes one of these.',
  stream: 'Whether the response comes as a stream of events.',
  metadata: 'About the request. Claude does not see it.',
  container: 'The code execution container to go on with. Loopstep carries it forward itself.',
  serviceTier: 'Whether priority capacity may be used.',
  speed: '`fast` trades price for speed, on models that offer it.',
  region: 'The region in which the model runs.',
  mcpServers: 'The servers that `mcp_toolset` tools name.',
  authorization: 'Taken out of this text, and held by this tab only.',
});
