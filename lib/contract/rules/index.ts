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
import { callAsText } from './call-as-text';
import { callBeforeServerResult } from './call-before-server-result';
import { callCycle } from './call-cycle';
import { callId } from './call-id';
import { callInput } from './call-input';
import { callName } from './call-name';
import { citations } from './citations';
import { cloudModel } from './cloud-model';
import { compactionBlock } from './compaction-block';
import { container } from './container';
import { contextManagement } from './context-management';
import { deferredTools } from './deferred-tools';
import { duplicateCallId } from './duplicate-call-id';
import { duplicateResult } from './duplicate-result';
import { duplicateToolName } from './duplicate-tool-name';
import { emptyContent } from './empty-content';
import { emptyText } from './empty-text';
import { errorResult } from './error-result';
import { fastMode } from './fast-mode';
import { forcedTool } from './forced-tool';
import { headerInBody } from './header-in-body';
import { inputExamples } from './input-examples';
import { inputMismatch } from './input-mismatch';
import { largeResult } from './large-result';
import { loneSurrogate } from './lone-surrogate';
import { mcpToolset } from './mcp-toolset';
import { mediaLimits } from './media-limits';
import { documentSource, imageSource } from './media-source';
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
import { sampling } from './sampling';
import { schemaContradiction } from './schema-contradiction';
import { schemaRoot } from './schema-root';
import { schemaSyntax } from './schema-syntax';
import { simulatedContent } from './simulated-content';
import { strictLimits } from './strict-limits';
import { strictSchema } from './strict-schema';
import { stringifiedValue } from './stringified-value';
import { swallowedParameter } from './swallowed-parameter';
import { systemMessage } from './system-message';
import { thinDescription } from './thin-description';
import { thinkingBinding } from './thinking-binding';
import { thinkingConfig } from './thinking-config';
import { thinkingDropped } from './thinking-dropped';
import { thinkingOrder } from './thinking-order';
import { thinkingSignature } from './thinking-signature';
import { threadSetup } from './thread-setup';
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
    callName,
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
    loneSurrogate,
    unknownField,
    mixedResultContent,
    toolsetResult,
    browserState,
    systemMessage,
    prefill,
  ],
  'Images and documents': [imageSource, documentSource, mediaLimits, citations],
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
    sampling,
    fastMode,
    outputFormat,
    apiVersion,
    betaHeader,
    headerInBody,
    cloudModel,
    cacheLimit,
    cacheOrder,
    cachePlace,
    requestSize,
  ],
  'Compaction and threads': [contextManagement, compactionBlock, threadSetup],
  'Accepted, but worth a look': [
    inputMismatch,
    swallowedParameter,
    stringifiedValue,
    callAsText,
    undeclaredTool,
    repeatedCall,
    callCycle,
    thinDescription,
    overlappingTools,
    largeResult,
  ],
};

export const RULES: readonly Rule[] = Object.values(RULE_GROUPS).flat();
