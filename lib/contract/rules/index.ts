import type { Rule } from '../rule';
import { apiVersion } from './api-version';
import { asyncResult } from './async-result';
import { betaHeader } from './beta-header';
import { blockRole } from './block-role';
import { blockShape } from './block-shape';
import { browserState } from './browser-state';
import { cacheLimit } from './cache-limit';
import { cacheOrder } from './cache-order';
import { cachePlace } from './cache-place';
import { callBeforeServerResult } from './call-before-server-result';
import { callId } from './call-id';
import { callInput } from './call-input';
import { container } from './container';
import { deferredTools } from './deferred-tools';
import { duplicateCallId } from './duplicate-call-id';
import { duplicateResult } from './duplicate-result';
import { duplicateToolName } from './duplicate-tool-name';
import { emptyContent } from './empty-content';
import { emptyText } from './empty-text';
import { errorResult } from './error-result';
import { forcedTool } from './forced-tool';
import { inputExamples } from './input-examples';
import { inputMismatch } from './input-mismatch';
import { largeResult } from './large-result';
import { mcpToolset } from './mcp-toolset';
import { messageShape } from './message-shape';
import { misplacedResult } from './misplaced-result';
import { misplacedServerResult } from './misplaced-server-result';
import { missingResult } from './missing-result';
import { mixedResultContent } from './mixed-result-content';
import { openAiMessage } from './openai-message';
import { openAiTool } from './openai-tool';
import { orphanResult } from './orphan-result';
import { orphanServerResult } from './orphan-server-result';
import { outputFormat } from './output-format';
import { overlappingTools } from './overlapping-tools';
import { parameterRange } from './parameter-range';
import { prefill } from './prefill';
import { programmaticCall } from './programmatic-call';
import { programmaticTool } from './programmatic-tool';
import { propertyKey } from './property-key';
import { repeatedCall } from './repeated-call';
import { requestShape } from './request-shape';
import { requestSize } from './request-size';
import { resultContent } from './result-content';
import { resultsFirst } from './results-first';
import { resultsOnly } from './results-only';
import { schemaContradiction } from './schema-contradiction';
import { schemaRoot } from './schema-root';
import { schemaSyntax } from './schema-syntax';
import { simulatedContent } from './simulated-content';
import { strictLimits } from './strict-limits';
import { strictSchema } from './strict-schema';
import { systemMessage } from './system-message';
import { thinDescription } from './thin-description';
import { thinkingBinding } from './thinking-binding';
import { thinkingConfig } from './thinking-config';
import { thinkingDropped } from './thinking-dropped';
import { thinkingOrder } from './thinking-order';
import { thinkingSignature } from './thinking-signature';
import { toolChoice } from './tool-choice';
import { toolName } from './tool-name';
import { toolReference } from './tool-reference';
import { toolShape } from './tool-shape';
import { toolsetDefinition } from './toolset-definition';
import { toolsetResult } from './toolset-result';
import { undeclaredTool } from './undeclared-tool';
import { unfinishedServerCall } from './unfinished-server-call';
import { unknownField } from './unknown-field';
import { unsupportedTool } from './unsupported-tool';
import { webTools } from './web-tools';

export const RULE_GROUPS: Readonly<Record<string, readonly Rule[]>> = {
  'Calls and results': [
    missingResult,
    misplacedResult,
    resultsFirst,
    callBeforeServerResult,
    orphanResult,
    duplicateResult,
    duplicateCallId,
    callId,
    asyncResult,
  ],
  'Server tools and code': [
    unfinishedServerCall,
    misplacedServerResult,
    orphanServerResult,
    resultsOnly,
    programmaticCall,
    container,
  ],
  'Messages and blocks': [
    messageShape,
    openAiMessage,
    blockShape,
    blockRole,
    callInput,
    resultContent,
    errorResult,
    emptyContent,
    emptyText,
    unknownField,
    mixedResultContent,
    toolsetResult,
    browserState,
    systemMessage,
    prefill,
  ],
  'Tool definitions': [
    toolShape,
    openAiTool,
    toolName,
    duplicateToolName,
    schemaRoot,
    schemaSyntax,
    schemaContradiction,
    propertyKey,
    inputExamples,
    strictSchema,
    strictLimits,
    deferredTools,
    toolReference,
    toolsetDefinition,
    programmaticTool,
    webTools,
    mcpToolset,
    unsupportedTool,
  ],
  Thinking: [
    thinkingSignature,
    thinkingOrder,
    thinkingDropped,
    thinkingBinding,
    simulatedContent,
    thinkingConfig,
  ],
  'Parameters, caching and size': [
    requestShape,
    toolChoice,
    forcedTool,
    parameterRange,
    outputFormat,
    apiVersion,
    betaHeader,
    cacheLimit,
    cacheOrder,
    cachePlace,
    requestSize,
  ],
  'Accepted, but worth a look': [
    inputMismatch,
    undeclaredTool,
    repeatedCall,
    thinDescription,
    overlappingTools,
    largeResult,
  ],
};

export const RULES: readonly Rule[] = Object.values(RULE_GROUPS).flat();
