import type { ReactNode } from 'react';
import { Field } from '@/components/ui/Field';
import type { ToolEntry } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/setup';
import { asObject, asString } from '@/lib/protocol/json';
import { useModel } from '@/lib/store/model';
import { keepMcpTokens } from '@/lib/store/tools';
import { updateSetup, useSetup } from '@/lib/store/workbench';
import { mcpServerOf, withMcpServerUrl } from '@/lib/authoring/tool-list';
import { TextInput } from './inputs';

/** The toolset's entry in the request's `mcp_servers`. */
export function McpServerFields({ tool }: { tool: ToolEntry }): ReactNode {
  const url = asString(asObject(mcpServerOf(useSetup(), tool) ?? tool.mcpServer).url);
  const token = useModel((state) => asString(state.mcpTokens[url]));
  return (
    <>
      <Field label={t.serverUrl} hint={t.mustBePublic}>
        <TextInput
          type="url"
          placeholder="https://"
          disabled={!tool.enabled}
          value={url}
          onChange={(text) => updateSetup((setup) => withMcpServerUrl(setup, tool, asString(text)))}
        />
      </Field>
      <Field label={<code>authorization_token</code>} hint={t.tokenHint}>
        <TextInput
          type="password"
          disabled={!url}
          value={token}
          onChange={(text) => keepMcpTokens({ [url]: asString(text) })}
        />
      </Field>
    </>
  );
}
