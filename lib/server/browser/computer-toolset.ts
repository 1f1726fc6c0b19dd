import {
  BetaAbstractComputerToolset20260801,
  type BetaComputerMemberResult,
  type BetaToolsetCallContext,
} from '@anthropic-ai/sdk/helpers/beta/toolsets';
import type { BetaComputerMemberName } from '@anthropic-ai/sdk/resources/beta/messages';
import * as z from 'zod';
import { clickMembers, commonMembers, DIRECTION, drag, holding, member, moveTo } from './actions';
import { perform, scroll, type Member } from './actions';
import type { BrowserWindow } from './window';

const MAX_WAIT_SECONDS = 300;

const POINT = z.tuple([z.number(), z.number()]).transform(([x, y]) => ({ x, y }));
/** `text` names the keys to hold meanwhile. Without a coordinate, the pointer stays where it is. */
const AIM = { coordinate: POINT.nullish(), text: z.string().nullish() };

const MEMBERS: Record<BetaComputerMemberName, Member<BetaComputerMemberResult>> = {
  ...commonMembers(MAX_WAIT_SECONDS),
  ...clickMembers((click) =>
    member(AIM, async ({ coordinate, text }, { tab }) => {
      if (coordinate) await moveTo(tab, coordinate);
      await holding(tab, text, () => click(tab));
    }),
  ),
  cursor_position: member({}, async (_input, { tab }) => tab.pointer),
  mouse_move: member({ coordinate: POINT }, ({ coordinate }, { tab }) => moveTo(tab, coordinate)),
  left_mouse_down: member({}, (_input, { tab }) => tab.page.mouse.down()),
  left_mouse_up: member({}, (_input, { tab }) => tab.page.mouse.up()),
  // The oldest `computer` tool drags from where the pointer is.
  left_click_drag: member(
    { ...AIM, start_coordinate: POINT.nullish(), coordinate: POINT },
    (input, { tab }) =>
      holding(tab, input.text, () => drag(tab, input.start_coordinate ?? tab.pointer, input.coordinate)),
  ),
  scroll: member(
    { ...AIM, scroll_direction: DIRECTION, scroll_amount: z.number().min(0) },
    async (input, { tab }) => {
      if (input.coordinate) await moveTo(tab, input.coordinate);
      await holding(tab, input.text, () => scroll(tab, input.scroll_direction, input.scroll_amount));
    },
  ),
};

/** Its "desktop" is the viewport of the active tab. */
export class ComputerToolset extends BetaAbstractComputerToolset20260801 {
  constructor(private readonly browser: BrowserWindow) {
    super({ confirm: () => true });
  }

  protected override execute(
    { signal }: BetaToolsetCallContext,
    name: BetaComputerMemberName,
    input: object,
  ): Promise<BetaComputerMemberResult> {
    return perform(MEMBERS[name], input, this.browser, signal);
  }
}
