import type { Translated } from '../catalogue';
import type english from '../en/parameters';

export default {
  model: '任何模型 id，不論是否列在這裡。',
  maxTokens: '一個回應的長度上限，包含思考。',
  system: '適用於整段對話的指示：文字，或文字區塊的清單。',
  toolChoice: 'Claude 可以、必須或不得呼叫工具。',
  thinking: 'Claude 回答前是否先思考，以及顯示多少思考內容。',
  outputConfig: 'Claude 投入多少心力，以及最終文字的格式。',
  cacheControl: '快取整個請求，直到最後一個區塊。',
  stopSequences: 'Claude 一寫出其中之一就會停止。',
  stream: '回應是否以事件串流的方式送來。',
  metadata: '關於請求的資料，Claude 看不到。',
  container: '要接續使用的程式碼執行容器。Loopstep 會自動沿用。',
  serviceTier: '是否可以使用優先容量。',
  speed: '在支援的模型上，`fast` 以較高的價格換取速度。',
  region: '模型執行的區域。',
  mcpServers: '`mcp_toolset` 工具所指的伺服器。',
  authorization: '會從這段文字中取出，只保留在這個分頁。',
} satisfies Translated<typeof english>;
