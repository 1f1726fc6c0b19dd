import { asObject, asString, isList, isObject, type Json, type JsonObject } from './json';

/** MCP tokens by server URL, so that a trace cannot borrow one by reusing a server's name. */
export type McpTokens = Readonly<Record<string, string>>;

function mapMcpServers(params: JsonObject, change: (server: JsonObject) => Json): JsonObject {
  const servers = params.mcp_servers;
  if (!isList(servers)) return params;
  return { ...params, mcp_servers: servers.map((server) => (isObject(server) ? change(server) : server)) };
}

/** Splits a request's `authorization_token`s from it: they are keys, and are never stored. */
export function takeMcpTokens(params: JsonObject): { params: JsonObject; tokens: McpTokens } {
  const found: [string, string][] = [];
  const stripped = mapMcpServers(params, (server) => {
    const { authorization_token: token, ...rest } = server;
    if (typeof token !== 'string') return server;
    found.push([asString(server.url), token]);
    return rest;
  });
  return { params: found.length > 0 ? stripped : params, tokens: Object.fromEntries(found) };
}

export function withMcpTokens(body: JsonObject, tokens: McpTokens): JsonObject {
  return mapMcpServers(body, (server) => {
    const token = asString(asObject(tokens)[asString(server.url)]);
    return token ? { ...server, authorization_token: token } : server;
  });
}

const TOKEN_FIELD = /(authorization_token["']?\s*[:=]?\s*["']?)[^"'\s,{}\]]*/g;

/** For editor text that is stored before it parses. */
export function blankMcpTokens(text: string): string {
  return text.replace(TOKEN_FIELD, '$1');
}

/** Some gateways quote the key or the request that they refuse. A short key is a placeholder, and may be any word. */
export function withoutKeys(errorText: string, keys: readonly (string | undefined)[]): string {
  return keys.reduce<string>(
    (text, key) => (key && key.length >= 8 ? text.replaceAll(key, '[key]') : text),
    errorText,
  );
}
