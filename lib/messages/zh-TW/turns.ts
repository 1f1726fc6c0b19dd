import type { Translated } from '../catalogue';
import type english from '../en/turns';

export default {
  addCall: '新增呼叫',
  assistantText: '助理的文字',
  failed: '失敗',
  inputBreaks: '輸入不符合結構描述：',
  inputFits: '輸入符合結構描述 ✓',
  inputOfCall: '第 {number} 個呼叫的輸入',
  inputUnchecked: '無法檢查輸入：{why}。',
  nameOfCall: '第 {number} 個呼叫的名稱',
  noCall: '沒有呼叫',
  openInFull: '在完整檢視中開啟',
  openIteration: '開啟第 {iteration} 輪',
  removeCall: '移除第 {number} 個呼叫',
  textIfAny: '文字（可留空）',
  useTurn: '使用回合',
  writeTurn: '撰寫助理的回合',
  yourTurnToWrite: '輪到你：以助理的身分回應',
} satisfies Translated<typeof english>;
