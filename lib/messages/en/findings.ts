import { fill, messages } from '../catalogue';

export default messages('findings', {
  duplicateSummary: 'A call has one result. Only after `status: "running"` may another follow.',
  duplicateCause:
    'A retry, or a cancellation that raced with the tool, appended a second result for the same call. Keep one result for each id.',
  alreadyAnswered: fill('`{id}` already has its result, at {path}.'),
  removeRepeated: 'Remove the repeated result',
  furtherResult: 'A further result of an earlier call',
  errorResultSummary: 'A result with `is_error` has content, and all of it is text.',
  errorResultCause:
    'The exception had an empty message, or the tool had already produced an image when it failed.',
  errorUnexplained: 'This result is an error, but does not say what went wrong.',
  addPlaceholderText: 'Add placeholder text',
  placeholderError: 'Placeholder added by Loopstep: the tool failed without a message.',
  errorNotText: fill('An error result holds only text, and this block is `{type}`.'),
  missingSummary: 'Every `tool_use` is answered by a `tool_result` in the next user turn.',
  missingCause:
    'The tool threw, timed out or was interrupted before its result was appended, only the first of several parallel calls was handled, or trimming removed the result. Answer every call, with `is_error` where it failed.',
  noResult: fill('There is no result for {subject} anywhere in the history.'),
  endsWaiting: fill({
    one: 'The history ends while {subject} still waits for a result, so it cannot be sent as it is.',
    other: 'The history ends while {subject} still wait for results, so it cannot be sent as it is.',
  }),
  orphanLabel: 'Result of a call that is not in the history',
  orphanSummary: 'Every `tool_result` names a `tool_use` of the assistant turn before it.',
  orphanCause:
    'Trimming or summarising cut between a call and its result, only the text of the response was appended, or the id was changed. Append the whole `content` of each response, and trim calls and results together.',
  serverCallAnswered: fill('`{id}` is a server call. The API runs it itself, so it takes no `tool_result`.'),
  noSuchCall: fill('No `tool_use` before this result has the id `{id}`.'),
  idsDiffer: fill('The result {result}, but the call that waits for one has {call}.'),
  namesId: fill('names `{id}`'),
  namesNoId: 'has no `tool_use_id`',
  hasId: fill('the id `{id}`'),
  hasNoId: 'no id',
  renameToId: fill('Rename `{field}` to `tool_use_id`'),
  prefillSummary:
    'From 4.6 on, a request ends with a user message unless it resumes a paused turn or redeems a `fallback_credit_token`. Where a prefill is allowed, the final assistant text has no trailing whitespace.',
  prefillCause:
    'The start of the answer is being written for the model, or the loop sent again after `end_turn` with nothing new.',
  endsOnTurn:
    'The history ends on an assistant turn. Sent as it is, that is a prefill, which models refuse from 4.6 on.',
  addPlaceholderMessage: 'Add a placeholder user message',
  prefillWhitespace: 'Sent as it is, this final text is a prefill, which may not end in whitespace.',
  trimWhitespace: 'Trim the whitespace',
  repeatedSummary: 'The same call with the same input, twice running, suggests that the loop is stuck.',
  repeatedCause:
    'The result did not tell the model what to do differently. Make errors specific, and cap the loop’s iterations.',
  repeatsCall: fill('This repeats the `{name}` call at {path}, with the same input.'),
  contentSummary:
    'A result’s `content` is a string or a list of content blocks, and its `is_error` a boolean.',
  contentCause: 'The tool’s return value went into the result as it was. Serialise it first.',
  contentNull: '`content` is null. Leave it out instead.',
  contentWrong: fill('`content` is {found}. It must be a string or a list of content blocks.'),
  putInList: 'Put the block in a list',
  serialise: 'Serialise it as JSON text',
  notResultBlock: fill('`{type}` is not among the blocks that a result is known to hold.'),
  plainValues: 'a list of plain values',
  resultsFirstSummary: 'In the user turn that answers calls, the results come before any other content.',
  resultsFirstCause:
    'A note, reminder or image was put in front of a result, or between two. The API stops looking at the first other block, and reports the rest as missing.',
  comesBeforeResult: fill(
    'This `{type}` content comes before the result for `{id}`. The result is there, but results must come first.',
  ),
  moveResultsFirst: 'Move the results to the front of the turn',
  resultsOnlySummary:
    'While a server call or its code waits for client results, the reply holds nothing but those results.',
  resultsOnlyCause:
    'A reminder or the user’s next words were added after the results. That closes the turn before the server can finish. Send them once the next response is in.',
  closesTurn: fill('This `{type}` block closes the turn while the `{name}` call `{id}` has yet to finish.'),
  removeServerCall: 'Remove the server call, which never finished',
  removeAfterResults: 'Remove what follows the results',
  moveIntoResult: 'Move it to the end of the last result',
  openAiSummary:
    'Calls and results are `tool_use` and `tool_result` blocks. There is no `tool_calls` field and no `tool` role.',
  openAiCause: 'The history was built for OpenAI’s chat format and sent without conversion.',
  openAiMessages: fill({
    one: 'The history holds {count} message in OpenAI’s format, which this API does not read.',
    other: 'The history holds {count} messages in OpenAI’s format, which this API does not read.',
  }),
  convertOpenAi: 'Convert them to `tool_use` and `tool_result` blocks',
  strictSummary:
    'A strict tool’s schema, or an output format’s, closes every object and has no recursion, external reference, numeric or array bound, or complex pattern.',
  strictCause:
    'Strict mode was switched on for a schema written for ordinary validation. The SDK’s `transformJSONSchema` rewrites one.',
  strictOff: 'Switch `strict` off for this tool',
  strictRecursive: 'This reference makes the schema recursive, which strict mode cannot compile.',
  strictBoolean: fill('Strict mode takes no `{schema}` as a property’s schema.'),
  strictReference: fill(
    'Strict mode follows only references within the schema, and `{reference}` leads to none.',
  ),
  strictDoubtful: fill(
    'The documentation does not allow this use of {keys} in strict mode. The API may refuse or ignore it.',
  ),
  strictOpenObject: 'In strict mode, every object needs `"additionalProperties": false`.',
  furtherProperties: fill('the further properties that {path} allowed'),
  strictUnsupported: fill('Strict mode does not support this use of {keys}.'),
  moveToDescription: fill('Move {keys} into the description'),
  enforcementOf: fill('the enforcement of {keys} at {path}'),
  strictNullable:
    '`nullable` is not JSON Schema, and 5.6 models refuse it in strict mode. Add `"null"` to `type`.',
  thinSummary: 'A description says what the tool does, when to use it and what it returns.',
  thinCause: 'The description was written as a label. It is all that the model knows of the tool.',
  thinDescription: 'This description is very short. Say what it does, when to use it and what it returns.',
  noDescription: 'This tool has no description. Say what it does, when to use it and what it returns.',
  choiceSummary:
    '`tool_choice` is an object of type `auto`, `any`, `tool` or `none`, and forces only a tool that the request declares.',
  choiceCause:
    'The tool was renamed or filtered out while the choice stayed, or the choice is written as for OpenAI’s API.',
  choiceWrong: fill(
    '`tool_choice` is `{choice}`. It must be an object whose `type` is `auto`, `any`, `tool` or `none`.',
  ),
  forcedWithoutTools: 'A call is forced, but there are no tools.',
  forcedUnknown: fill(
    '`{name}` is forced, but no tool has that name. A toolset or its members cannot be forced.',
  ),
  toolShapeSummary:
    'A custom tool has a `name` and an `input_schema`. One of Anthropic’s has its fixed name and options. An unknown `type` only warns.',
  toolShapeCause:
    'The definition came from MCP or another SDK, or the name does not go with that version of the tool.',
  toolNotObject: fill('This tool is {kind}, not an object.'),
  unknownToolType: fill(
    'Loopstep does not know the tool type `{type}`. Unless it is new, the API will refuse it.',
  ),
  renameToSchema: fill('Rename `{field}` to `input_schema`'),
  fixedName: fill('`{type}` must have the name `{name}`.'),
  definedByAnthropic: fill('Anthropic defines this tool, so it takes no `{key}`.'),
  unfinishedSummary:
    'A server call has its result before a user message closes the turn, and its tool stays declared until then.',
  unfinishedCause:
    'A `pause_turn` response was treated as finished, or the server’s result blocks were filtered out. Send a paused turn back as it is, with the same tools and no user message.',
  serverCallStranded: fill(
    'The `{name}` call `{id}` has no `{type}`, and a user message has closed its turn.',
  ),
  serverToolGone: fill(
    'The `{name}` call `{id}` has yet to run, but the request no longer declares that tool.',
  ),
  removeUnanswered: 'Remove the call, which has no result',
  silenceSummary:
    'After results, the model should say or call something. An empty `end_turn` leaves the user with nothing.',
  silenceCause:
    'The model took its work for done, having answered before the call or having no question left. Ask it to go on in a new user message, since the same request gives the same silence.',
  onlyThinking: 'The response to the results holds only thinking, so the user got no answer.',
  emptyResponse: 'The response to the results is empty, so the user got no answer.',
  textAfterResults:
    'Text was added after the results, which teaches the model to end its turn there. Send the results alone.',
  noCallSummary:
    'A response whose `stop_reason` is `tool_use` holds a call. Without one, a loop waits for ever or sends an empty message.',
  noCallCause:
    'A gateway or the code that assembles the stream lost the block, or the model wrote its call as text. Decide by the blocks, not by `stop_reason` alone, and retry.',
  noCall: 'The `stop_reason` is `tool_use`, but the response holds no call for your code to run.',
  cutOffSummary:
    'A call at the end of a response that was cut off is not whole, even where its input looks it.',
  cutOffCause:
    '`max_tokens` is too low for this input, and thinking counts towards it. Run no tool, and retry with a larger value.',
  cutOff: fill('This `{name}` call was cut off by `{reason}`, so its input is not all that the model meant.'),
  windowFull: 'The history has filled the model’s window. Run no tool, shorten it, and retry.',
  inputBroken: fill('The input of this `{name}` call did not arrive as whole JSON.'),
  inputBrokenCause:
    'The stream broke off, or `eager_input_streaming` let invalid JSON through. Answer with an error, and run no tool.',
  misplacedSummary:
    'A result comes in the user turn straight after its call, not in a later or an earlier one.',
  misplacedCause:
    'Another turn was appended while the tool was still running, or stored messages were read back in the wrong order. Hold new input until every result is in.',
  resultElsewhere: fill(
    'The result for `{id}` exists, but at {path}. It must come in the user turn straight after the call.',
  ),
  moveResult: fill('Move the result at {path} to follow its call'),
  mismatchSummary: 'A call’s input should satisfy its tool’s schema. The API does not check past calls.',
  mismatchCause:
    'The model erred, the schema has changed since, or the response was cut off by `max_tokens`. Validate input before running a tool, or set `strict`.',
  breaksSchema: fill('This input breaks the schema of `{name}`. {mismatch}'),
  undeclaredSummary:
    'Where a request declares tools, its calls should name them. The API accepts calls to others.',
  undeclaredCause:
    'The tool was removed or renamed, or the model made the name up. Answer such a call with an error that lists the real names.',
  undeclared: fill('`{name}` is not among the request’s tools.'),
  undeclaredOften: fill({
    one: '`{name}` is not among the request’s tools, and has {count} more call.',
    other: '`{name}` is not among the request’s tools, and has {count} more calls.',
  }),
  onlyWhitespace: 'This text is only whitespace.',
  emptyText: 'This text block is empty.',
  removeBlank: 'Remove the blank text',
  emptyTextSummary: 'A text block is not empty. Whitespace alone passes only beside other assistant content.',
  emptyTextCause:
    'The code always adds a text block, even where the response held only calls or the user typed nothing.',
  emptyContentSummary:
    'There is at least one message, and no message is empty but a final assistant one, or a system one that sets the effort.',
  emptyContentCause:
    'Empty input was sent on, a filter removed all of a message’s blocks, or an empty response was appended.',
  noMessages: 'There are no messages.',
  removeEmptyMessage: 'Remove the empty message',
  emptySystem: 'This system message has neither content nor an effort.',
  emptyAssistant: 'This message is empty. Reports differ on whether the API accepts that before the end.',
  emptyUser: 'This user message is empty.',
  toolNameSummary: 'A tool’s name is 1 to 128 letters, digits, `_` and `-`.',
  toolNameCause:
    'The name came from an MCP server, a namespace or a title, which allow dots, slashes and spaces.',
  badName: fill('The name `{name}` does not match `{pattern}`.'),
  placeholderResult: 'Placeholder added by Loopstep: no result was recorded for this call.',
  putBackResult: fill('Put back the result that another request holds for {ids}'),
  addPlaceholderResult: fill('Add a placeholder error result for {ids}'),
  keepAsContent: fill('Keep the result for `{id}` as ordinary content'),
  makeItAnswer: fill('Make it answer `{id}`'),
  changeId: fill('Change the id to `{id}`'),
  blockAt: fill('the `{type}` block at {path}'),
  removeFromResult: 'Remove what the result may not hold',
  moveOutOfResult: 'Move that content out of the result, to follow it',
  endOnPlaceholder: 'End on a placeholder user message, in place of the one that went',
  sentMayDiffer: 'The request that was sent may differ from the one that was saved.',
  removeField: fill('Remove `{field}`'),
  setField: fill('Set `{field}` to `{value}`'),
  placeholderText: '[Placeholder added by Loopstep: this message was empty.]',
  placeholderPrompt: '[Placeholder added by Loopstep.] Please continue.',
  sameForOthers: fill('{message} The same goes for {others} more beside it.'),
  mendOthers: fill('{title}, and mend the other {others} likewise'),
  andMore: fill(' and {others} more'),
  wrongKind: fill('`{field}` is {found}. It must be {wanted}.'),
  noVerdict: 'Loopstep reached no verdict here. The request may be right or wrong.',
  mismatchAt: fill('At `{path}`: {message}'),
  'kind:null': 'null',
  'kind:missing': 'missing',
  'kind:a list': 'a list',
  'kind:an object': 'an object',
  'kind:a string': 'a string',
  'kind:a boolean': 'a boolean',
  'kind:a number': 'a number',
  range: fill('{first} to {last}'),
  removeThinking: 'Remove the thinking from there onward',
  fixFailed: fill('The fix of `{rule}` failed, and was left out: {error}'),
  renameTool: fill('Rename the tool to `{name}`'),
  renameToolEverywhere: fill('Rename the tool to `{name}`, wherever it is used'),
});
